"""Lessons and practice: their steps, their text, their marking and their file."""
