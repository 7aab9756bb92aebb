import numpy as np
import pytest

from algorithms.textbook import decision_tree as textbook
from algorithms.trees.impurity import IMPURITIES, gain_curve, impurity, information_gain


@pytest.mark.parametrize(
    ("criterion", "even_gain", "pure_gain"),
    [("error", 0.25, 0.25), ("gini", 0.125, 0.167), ("entropy", 0.189, 0.311)],
)
def test_only_error_cannot_tell_an_even_split_from_one_with_a_pure_child(criterion, even_gain, pure_gain):
    gains = information_gain([[30, 10], [20, 40]], [[10, 30], [20, 0]], criterion)
    assert gains == pytest.approx([even_gain, pure_gain], abs=5e-4)


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_impurity_is_the_textbook_value_over_the_last_axis(criterion):
    counts = np.random.default_rng(0).integers([1, 0, 0, 0], 6, (5, 3, 4))
    expected = [[textbook.impurity(np.arange(4).repeat(node), criterion) for node in row] for row in counts]
    assert impurity(counts, criterion) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_pure_and_empty_nodes_print_as_plain_zero(criterion):
    assert [f"{value:.1f}" for value in impurity([[7, 0], [0, 0]], criterion)] == ["0.0", "0.0"]
    assert information_gain([3, 4], [0, 0], criterion) == 0


@pytest.mark.parametrize("criterion", IMPURITIES)
def test_gain_curve_has_the_gain_at_every_midpoint(criterion):
    rng = np.random.default_rng(1)
    values, codes = rng.integers(0, 8, 60), rng.integers(0, 3, 60)
    thresholds, gains = gain_curve(values, codes, 4, criterion)
    assert thresholds.tolist() == [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5]
    for threshold, gain in zip(thresholds, gains, strict=True):
        assert gain == pytest.approx(textbook.gain(codes, values <= threshold, criterion), abs=1e-12)


@pytest.mark.parametrize("values", [[], [2.0], [2.0, 2.0]])
def test_gain_curve_is_empty_without_two_distinct_values(values):
    thresholds, gains = gain_curve(values, [0] * len(values), 2, "gini")
    assert thresholds.shape == gains.shape == (0,)


def test_an_unknown_criterion_is_named():
    with pytest.raises(ValueError, match="criterion must be one of gini, entropy, error"):
        impurity([1, 2], "variance")
