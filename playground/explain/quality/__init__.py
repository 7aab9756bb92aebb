"""The “How good” views, which score any model."""
