import pytest

from tests.monkey import Monkey, dangling_layout_items


@pytest.mark.parametrize("seed", range(2))
def test_random_use_raises_nothing_and_ends_in_a_true_picture(app, seed):
    monkey = Monkey(app, seed)
    for _ in range(200):
        monkey.act()
    assert app.store.own_work.history.done
    monkey.check()


def test_moving_panels_and_dropping_controls_leaves_no_dangling_wrapper(app):
    for command in ("lesson.start.margin", "mode.explore"):
        app.command(command)
        assert app.settle() and dangling_layout_items() == 0
    assert app.open_view("validation").workspace.view_panel.controls
    assert not app.open_view("why").workspace.view_panel.controls and dangling_layout_items() == 0
