"""A table of words in the window."""

from playground.ui.panels.slice import SlicePanel
from tests.words import walks


def test_a_click_adds_a_row_to_a_cell_and_the_slice_moves_by_words(launch):
    app = launch(walks(x="hours", y="sky"))
    slicing = app.window.findChild(SlicePanel)
    app.pick(slicing.word, "gusty")
    app.click(app.spot((3.5, 1.7)))
    app.settle()
    sky, wind, hours = app.dataset.written(app.dataset.values[-1])
    assert (sky, wind, round(float(hours), 1)) == ("wet", "gusty", 3.5)
    assert not app.differs_from_fresh_fit()
