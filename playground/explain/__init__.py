"""What explaining any model needs. Nothing here names a model."""
