"""Readers for other people's maps and transition logs."""
