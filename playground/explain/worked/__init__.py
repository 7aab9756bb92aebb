"""Worked solutions for small examples."""
