"""k-nearest neighbours: its parameters, overlays and Inside views."""
