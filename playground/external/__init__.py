"""Any class with `fit` and `predict`, run in a process of its own. docs/own-models.md describes it."""
