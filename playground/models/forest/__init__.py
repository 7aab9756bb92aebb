"""The random forest: its parameters, layers and views."""
