"""The Points tab: every point as a row, to read and to type."""
