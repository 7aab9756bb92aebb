"""The random forest: its parameters, overlays and views."""
