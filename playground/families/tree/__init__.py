"""The decision tree: its parameters, overlays and views."""
