"""k-nearest neighbours: its parameters, overlays and views."""
