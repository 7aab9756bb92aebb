"""Stepping through the textbook code."""
