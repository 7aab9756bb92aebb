class PlantedBug(ValueError):
    """A bug that a test causes on purpose. It is a ValueError, as NumPy's shape errors are."""


def fail(*_, **__):
    raise PlantedBug("operands could not be broadcast together")


class PlantedExit(SystemExit):
    pass


def leave():
    raise PlantedExit
