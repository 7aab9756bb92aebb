"""The support vector machine: its parameters, layers and views."""
