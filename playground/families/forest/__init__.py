"""The random forest: its parameters, overlays and Inside views."""
