import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from algorithms.scores import stratified_folds
from playground.models.knn import curse
from playground.models.knn.dimensions import noise_features, trial
from playground.models.knn.views import CURSE
from tests.documents import fit_of, generated
from tests.explain.quality.asking import LARGE, arithmetic, as_percent, final, fitted, named, words
from tests.samples import blobs, moons

LEGENDS = ("all features", "best 2", "PCA to 2", "nearest ÷ farthest")


def reference(X, y, count, scale):
    """Standardised real features have a spread of 1, so the noise's is `scale` itself."""
    folds, results = stratified_folds(y, 5), []
    for fold in range(5):
        seen, held = folds != fold, folds == fold
        Z = np.hstack([StandardScaler().fit(X[seen]).transform(X), scale * noise_features(len(X), count)])
        scores = [
            make_pipeline(step, KNeighborsClassifier(metric="manhattan"))
            .fit(Z[seen], y[seen])
            .score(Z[held], y[held])
            for step in ("passthrough", SelectKBest(k=2), PCA(2, svd_solver="full"))
        ]
        table = cdist(Z[held], Z[seen], "cityblock")
        results.append([*scores, np.mean(table.min(axis=1) / table.max(axis=1))])
    return np.mean(results, axis=0)


def test_the_curves_and_the_text_match_scikit_learn_pipelines():
    X, y = moons(60)
    X *= [1, 100]
    fit = fitted("knn", X, y, standardize=True, metric="manhattan")
    content = final(CURSE, fit, options={"noise": 37, "scale": 0.8})
    curves = np.array([named(content.charts[0].marks, legend).paths[0] for legend in LEGENDS])
    counts = np.rint(10 ** curves[0, :, 0] - 1).astype(int).tolist()
    assert counts == [0, 1, 2, 5, 10, 20, 37, 50, 100, 200, 500]
    for count in (0, 5, 500, 37):
        expected = reference(X, y, count, 0.8)
        assert curves[:, counts.index(count), 1] == pytest.approx(expected)
    before = as_percent(reference(X, y, 0, 0.8)[0])
    assert f"37 features of pure noise takes KNN from {before} to {as_percent(expected[0])}" in words(content)
    assert [row[1] for row in content.details[0].rows] == [as_percent(share) for share in expected[:3]]
    assert f"{as_percent(expected[3])} as far" in arithmetic(content)


def test_without_noise_the_curve_starts_at_the_score_that_the_window_shows():
    known = fit_of(generated("blobs", model="knn").with_test_percent(30))
    assert trial(known, known.rows, 0, 1.0).everything == known.unseen_accuracy
    other = fitted("knn", *moons(90), standardize=True, test=np.arange(90) >= 50)
    assert trial(other, other.rows, 0, 1.0).everything == other.test_accuracy


def test_pca_recovers_from_faint_noise_only_and_selection_from_either():
    fit = fitted("knn", *blobs(200))
    clean, faint, loud = (trial(fit, fit.rows, *noise) for noise in [(0, 1.0), (200, 0.4), (200, 1.5)])
    assert faint.everything + 0.05 < faint.projected
    assert loud.projected < clean.everything - 0.3
    assert faint.selected == loud.selected == clean.everything
    assert clean.ratio < 0.1 < 0.7 < loud.ratio


def test_the_noise_follows_the_units_of_the_data():
    X, y = moons(50)
    small, large = (fitted("knn", X * factor, y) for factor in (1, 1024))
    assert trial(small, small.rows, 20, 0.5)[:4] == pytest.approx(trial(large, large.rows, 20, 0.5)[:4])


def test_a_click_sets_the_count_without_another_trial(monkeypatch):
    fit, memory = fitted("knn", *moons(20)), {}
    change = final(CURSE, fit, LARGE, memory=memory).charts[0].on_press((np.log10(22), 0.5))
    assert change.options == {"noise": 20}
    monkeypatch.setattr(curse, "trial", lambda *_: pytest.fail("computed again"))
    assert "with 20 features" in words(final(CURSE, fit, options=change.options, memory=memory))
