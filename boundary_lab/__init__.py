"""Boundary Lab for Python users. docs/library.md describes the interface."""
