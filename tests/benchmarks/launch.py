"""Starts the real command, prints the time at which the first boundary is painted, and exits."""

import os
import sys
import time

os.environ["XDG_DATA_HOME"] = sys.argv[1]

from playground.cli import main
from playground.ui.canvas.layers import Layer

paint = Layer.paint


def paint_and_report(layer, *arguments):
    paint(layer, *arguments)
    if layer.image is not None:
        print(time.time(), flush=True)
        os._exit(0)


Layer.paint = paint_and_report
main([])
