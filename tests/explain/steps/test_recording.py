"""The breakpoints follow the textbook code on every Python, and say so when they no longer can."""

import inspect

import pytest

import playground.models  # noqa: F401 (defines every Walkthrough)
from algorithms.textbook import perceptron
from playground.explain.steps.recording import Program, StaleStop, Stop, source_of
from playground.explain.steps.walkthrough import Walkthrough


def record(stop, labels=(0, 1, 0)):
    return Program(perceptron, stop).record(lambda: perceptron.Perceptron(20).fit([[0], [1], [2]], labels))


@pytest.mark.parametrize("labels", [(0, 1, 0), (0, 0, 1)], ids=["the loop runs out", "the loop breaks"])
def test_a_return_after_a_loop_is_met_once(labels):
    (done,) = record(Stop("done", "learn", "return w", "", "n_mistakes"), labels)
    assert [source_of(perceptron, "learn")[line].strip() for line in done.lines] == ["return w, b"]
    assert bool(done["n_mistakes"]) == (labels == (0, 1, 0))


@pytest.mark.parametrize(
    ("stop", "lack"),
    [
        (Stop("nudge", "train", "w = w +"), "no such function"),
        (Stop("nudge", "learn", "w +="), "no line begins with 'w +='"),
        (Stop("nudge", "learn", "w = w +", "b +="), "no line begins with 'b +='"),
        (Stop("nudge", "learn", "w = w +", "", "w bias"), "no variable 'bias'"),
        (Stop("nudge", "learn", "w = w +", when=lambda v: v["wrong"]), "no variable 'wrong'"),
    ],
)
def test_a_stop_that_no_longer_fits_names_itself_its_file_and_what_is_missing(stop, lack):
    with pytest.raises(StaleStop) as failure:
        record(stop)
    assert all(part in str(failure.value) for part in ("'nudge'", stop.function, perceptron.__name__, lack))


def test_the_functions_with_breakpoints_and_no_others_carry_a_comment_that_names_the_view():
    assert len(Walkthrough.__subclasses__()) >= 6
    for view in Walkthrough.__subclasses__():
        modules = view.program.modules
        for module in set(modules.values()):
            lines = inspect.getsource(module).splitlines()
            marked = {n + 1 for n, line in enumerate(lines, 1) if "# " in line and view.__name__ in line}
            assert marked == {min(source_of(module, name)) for name in modules if modules[name] is module}
