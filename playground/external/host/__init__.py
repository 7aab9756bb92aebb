"""The process that runs a user's model. It imports nothing else of the app, and leaves all wording to it."""

ARGUMENT = "--host-own-model"  # makes a frozen app this process
