"""The plane: its plots, layers, mouse tools and live training."""
