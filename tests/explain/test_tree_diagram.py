"""The layout of a tree with any number of branches at a node."""

from itertools import pairwise

import numpy as np
import pytest

from playground.core.marks import Label
from playground.core.text import Styled
from playground.explain.tree_diagram import TreeLayout, text_diagram


def random_tree(seed):
    rng, routes = np.random.default_rng(seed), [()]
    for route in routes:
        if len(route) < 4:
            routes += [(*route, turn) for turn in range(rng.integers(0 if route else 2, 6))]
    return routes


def test_a_binary_tree_is_laid_out_in_order_and_an_only_child_keeps_its_side():
    places = TreeLayout([(), (0,), (1,), (0, 1), (1, 0)]).places
    assert places == {(0,): (0, -1), (0, 1): (1, -2), (): (2, 0), (1, 0): (3, -2), (1,): (4, -1)}


def test_a_node_of_three_branches_stands_above_the_middle_one():
    assert TreeLayout([(), (0,), (1,), (2,)]).places == {
        (0,): (0, -1),
        (1,): (1, -1),
        (2,): (2, -1),
        (): (1, 0),
    }


@pytest.mark.parametrize("seed", range(10))
def test_each_level_keeps_its_order_a_column_apart_so_no_branches_cross(seed):
    routes = random_tree(seed)
    layout = TreeLayout(routes)
    for left, right in pairwise(routes):  # breadth-first
        if len(left) == len(right):
            assert layout.places[right][0] - layout.places[left][0] >= 1
    chart = text_diagram({route: Styled(str(route)) for route in routes})
    assert len(chart.marks[0].paths) == len(routes) - 1
    assert {mark.text for mark in chart.marks if isinstance(mark, Label)} == set(map(str, routes))
    assert chart.limits.box.contains(np.array(list(layout.places.values()))).all()
