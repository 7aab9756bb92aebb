"""Back, Play, Step and a slider to scrub with."""

from playground.ui.widgets.controls import NumberControl


class StepControl(NumberControl):
    pass
