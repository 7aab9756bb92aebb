"""Any class with `fit` and `predict`, run in a process of its own. See docs/reference/own-models.md."""
