"""Practice problems and worked solutions."""

from playground.ui.commands.actions import Actions


def add_practice_commands(actions: Actions) -> None:
    pass
