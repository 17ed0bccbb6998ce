"""The views that each lesson draws."""
