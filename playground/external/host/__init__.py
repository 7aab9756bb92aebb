"""The process that runs a user's model. It imports nothing else of the app, and words nothing itself."""

ARGUMENT = "--host-own-model"  # makes a frozen app this process
