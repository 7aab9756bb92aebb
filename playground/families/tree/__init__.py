"""The decision tree: its parameters, overlays and Inside views."""
