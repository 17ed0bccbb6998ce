"""The homework, and marking it."""
