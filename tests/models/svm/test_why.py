from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics.pairwise import pairwise_kernels

from playground.core.dataset import Dataset
from playground.core.errors import UserError
from playground.core.marks import Boxes, Lines, Points
from playground.models.svm.views import WHY
from tests.models.svm.reading import (
    ENLARGED,
    KERNELS,
    all_words,
    fitted,
    marks_of,
    numbers,
    reference,
    sample,
    show,
    standardised,
    stretched,
    words,
)

PROBE = (0.4, 0.3)


def reference_pulls(X, y, probe, params):
    model = reference(X, y, **params)
    settings = {key: value for key, value in params.items() if key not in ("kernel", "C")}
    similarity = pairwise_kernels(model.support_vectors_, [probe], params["kernel"], **settings)[:, 0]
    return model, similarity, model.dual_coef_[0] * similarity


@pytest.mark.parametrize("params", KERNELS)
def test_the_pulls_and_b_add_up_to_the_score(params):
    data = sample("moons")
    content = show(WHY, fitted(data, **params), probe=PROBE)
    model, similarity, pulls = reference_pulls(data.points, data.labels, PROBE, params)
    score = model.decision_function([PROBE])[0]
    expected = [pulls[pulls > 0].sum(), pulls[pulls < 0].sum(), model.intercept_[0], score]
    assert numbers(content.details[1]) == approx(expected, abs=1e-3)
    assert words(content.details[1]).endswith("so B" if score > 0 else "so A")
    top = np.abs(pulls).argmax()
    beta = model.dual_coef_[0, top]
    assert numbers(content.details[2]) == approx(
        [abs(beta), np.sign(beta), similarity[top], pulls[top]], rel=6e-3
    )
    assert numbers(content.text[0]) == approx([len(pulls), score], abs=1e-3)


@pytest.mark.parametrize("params", KERNELS)
def test_each_bar_is_one_pull_and_starts_where_the_last_ended(params):
    data = sample("moons")
    content = show(WHY, fitted(data, **params), ENLARGED, probe=PROBE)
    model, _, pulls = reference_pulls(data.points, data.labels, PROBE, params)
    *steps, score = np.concatenate([mark.edges for mark in marks_of(content.charts[0].marks, Boxes)])[:, 2:]
    starts, ends = np.transpose(steps)
    assert sorted((ends - starts)[:-1]) == approx(sorted(pulls), abs=1e-4)
    assert starts == approx([0, *ends[:-1]])
    assert ends[-1] == approx(score[1]) == approx(model.decision_function([PROBE])[0], abs=1e-4)


def test_weak_pulls_share_a_bar_and_nothing_is_lost():
    data = sample("blobs", 400, 0.6)
    fit = fitted(data, **KERNELS[2])
    content = show(WHY, fit, probe=PROBE, pointer=(0, (0.999, 0)))
    _, _, pulls = reference_pulls(data.points, data.labels, PROBE, KERNELS[2])
    _, up, down, *_ = marks_of(content.charts[0].marks, Boxes)
    assert len(up.edges) + len(down.edges) < 33 < len(pulls)
    assert down.edges[-1, 3] == approx(pulls.sum(), abs=1e-3)
    rest = np.sort(pulls[pulls < 0])[len(down.edges) - 1 :]
    assert numbers(content.details[2]) == approx([len(rest), rest.sum()], rel=6e-3)


def test_the_plane_shows_the_pulls_in_the_data_units():
    data, probe = stretched(sample("moons")), (320.0, -3.95)
    content = show(WHY, fitted(data, True, **KERNELS[2]), probe=probe, pointer=(0, (0.001, 0)))
    X, x = standardised(data.points, data.points), standardised(probe, data.points)
    model, _, pulls = reference_pulls(X, data.labels, x, KERNELS[2])
    threads, order = marks_of(content.plane, Lines), np.argsort(-np.abs(pulls))
    for thread, index in zip(threads[:5], order[:5], strict=True):
        assert thread.paths[0] == approx(np.array([probe, data.points[model.support_[index]]]))
        assert thread.ink == int(pulls[index] > 0)
    assert threads[0].width > threads[4].width
    (ring,) = marks_of(content.plane, Points, ink="own")
    assert ring.xy[0] == approx(data.points[model.support_[pulls.argmax()]])


@pytest.mark.parametrize("probe", [(1.0, 1.0), (-1.0, 0.4), (0.3, -1.2)])
def test_the_vote_counts_every_pair(probe):
    data = sample("multiclass", 80)
    fit, model = fitted(data, **KERNELS[2]), reference(data.points, data.labels, **KERNELS[2])
    scores = dict(zip(combinations(range(4), 2), model.decision_function([probe])[0], strict=True))
    tally = np.bincount([i if f > 0 else j for (i, j), f in scores.items()], minlength=4)
    content = show(WHY, fit, ENLARGED, probe=probe)
    ranking = np.argsort(-tally, kind="stable")
    assert words(content.details[3]).endswith(", ".join(f"{'ABCD'[k]} {tally[k]}" for k in ranking) + ".")
    closest = min((pair for pair in scores if ranking[0] in pair), key=lambda pair: abs(scores[pair]))
    assert content.charts[0].note == " vs ".join("ABCD"[k] for k in closest)
    picked = show(WHY, fit, probe=probe, pair=(3, 1))
    assert numbers(picked.details[1])[-1] == approx(-scores[1, 3], abs=1e-3)


def test_a_tied_vote_says_so_and_names_the_prediction():
    points = [(0, 0), (4, 0), (5, 1), (3, 5), (1, 5), (-1, 2)]
    fit = fitted(Dataset.of(points, [0, 0, 1, 1, 2, 2], "ABC"), kernel="linear", C=100.0)
    places = np.random.default_rng(0).normal((2.125, 2.625), 0.1, (500, 2))
    ab, ac, bc = (fit.model.decision_function(places) > 0).T
    cycles = places[(ab == bc) & (ab != ac)][:10]
    assert len(cycles)
    for place in cycles:
        line = words(show(WHY, fit, probe=tuple(place)).details[3])
        assert f"settles the tie: {'ABC'[fit.predict(place[None])[0]]} 1" in line


@pytest.mark.parametrize("params", KERNELS)
def test_a_selected_point_gives_its_role_whatever_the_probe(params):
    data = sample("moons").holding_out(0.2)
    fit, train = fitted(data, **params), data.train_rows
    model = reference(data.points[train], data.labels[train], **params)
    alphas = dict(zip(train[model.support_], np.abs(model.dual_coef_[0]), strict=True))
    for row, margin in enumerate((2 * data.labels - 1) * model.decision_function(data.points)):
        content = show(WHY, fit, probe=PROBE, selected=row)
        (sentence,) = content.text
        expected = [margin] if data.is_test[row] else [margin, max(1 - margin, 0), alphas.get(row, 0)]
        assert numbers(sentence) == approx(expected, rel=6e-3, abs=1e-3)
        assert ("support vector" in words(sentence)) == (row in alphas)
        assert ("test point" in words(sentence)) == data.is_test[row]
        (ring,) = marks_of(content.charts[0].marks, Points, ink="own")
        assert ring.xy[0] == approx([margin, alphas.get(row, 0)], abs=2e-3)


def test_a_point_said_to_be_deletable_holds_no_pair_of_classes():
    data = sample("multiclass", 40)
    fit = fitted(data, **KERNELS[2])
    spare = [row for row in range(40) if "delete it" in all_words(show(WHY, fit, selected=row))]
    assert spare == sorted(set(range(40)) - set(reference(data.points, data.labels, **KERNELS[2]).support_))
    without = fit.again(np.delete(fit.rows, spare[0]))
    assert without.model.decision_function(fit.X) == approx(fit.model.decision_function(fit.X), abs=1e-6)


def test_a_probe_that_overflows_the_kernel_is_refused():
    with pytest.raises(UserError, match="too large"):
        show(WHY, fitted(sample("moons"), kernel="poly", degree=8), probe=(1e80, 1e80))
