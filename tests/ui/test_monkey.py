import pytest

from tests.monkey import Monkey


@pytest.mark.parametrize("seed", range(2))
def test_random_use_raises_nothing_and_ends_in_a_true_picture(app, seed):
    monkey = Monkey(app, seed)
    for _ in range(200):
        monkey.act()
    assert app.store.own_work.history.done
    monkey.check()
