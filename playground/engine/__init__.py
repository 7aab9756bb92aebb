"""From a document to marks: fit, evaluate, describe."""
