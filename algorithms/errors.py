"""The failures that a caller can expect. Any other exception from this package is a bug in it."""


class Refusal(ValueError):
    """The data or the settings do not allow this. The message names the cause."""
