"""k-nearest neighbours: its parameters, layers and views."""
