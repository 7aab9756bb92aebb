"""The decision tree: its parameters, layers and views."""
