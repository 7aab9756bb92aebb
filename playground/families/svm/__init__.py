"""The support vector machine: its parameters, overlays and views."""
