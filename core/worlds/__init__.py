"""Worlds: their states and actions, how they are drawn or read, and how they are wandered."""
