"""The vocabulary of the app: data sets, documents, parameters, marks and model adapters."""
