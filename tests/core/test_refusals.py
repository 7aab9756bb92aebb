import math
import pickle

import numpy as np
import pytest

from algorithms import KNN, SVM, DecisionTree, Perceptron, RandomForest, errors
from playground.core import messages
from playground.core.refusals import sentence_for
from tests.samples import blobs, moons

LINE = [[0, 0], [1, 0], [2, 0], [3, 0]], [0, 1, 0, 1]
MANY = np.random.default_rng(0).normal(size=(100_000, 2))

CASES = {
    "There are no training points": lambda: KNN().fit(np.empty((0, 2)), []),
    "within ±1e+100": lambda: KNN().fit([[1e101]], [0]),
    "at most 2 classes, and there are 4": lambda: Perceptron().fit(*blobs(20)),
    "at most 447 classes, and there are 448": lambda: SVM().fit(MANY[:448], np.arange(448)),
    "at most 10,000,000 draws": lambda: RandomForest(max_samples=10**8).fit(*LINE),
    "lower γ or the degree": lambda: SVM("poly", gamma=1e100).fit(*LINE),
    "No straight boundary": lambda: SVM("linear", math.inf).fit(*LINE),
    "No polynomial of degree 2": lambda: SVM("poly", math.inf, degree=2).fit(*LINE),
    "The classes touch": lambda: SVM("rbf", math.inf).fit([[0], [0]], [0, 1]),
    "more than 5,373 points on the margin": lambda: SVM(gamma=1e5).fit(MANY, np.arange(100_000) % 2),
    "100,000 points in 100 classes": lambda: SVM().fit(MANY, np.arange(100_000) % 100),
    "5,000 trees on 100,000 points": lambda: RandomForest(5000).fit(*moons(100_000)),
    "A tree on 100,000 points": lambda: DecisionTree().fit(MANY, np.arange(100_000) % 1000),
    "too much memory for these points": lambda: KNN().fit(np.broadcast_to(0.0, (100_000, 2000)), []),
}


class Marking:
    def gettext(self, template):
        return f"«{template}»"


def refusal_of(call):
    with pytest.raises(errors.Refusal) as caught:
        call()
    return caught.value


@pytest.mark.parametrize("words", CASES)
def test_a_refusal_is_one_translated_message_with_its_figures(words, monkeypatch):
    monkeypatch.setattr(messages, "_catalogue", Marking())
    refusal = refusal_of(CASES[words])
    sentence = sentence_for(refusal)
    assert words in sentence
    assert (sentence[0], sentence[-2:], sentence.count("«")) == ("«", ".»", 1)

    copy = pickle.loads(pickle.dumps(refusal))  # as from a worker process
    assert (type(copy), str(copy), sentence_for(copy)) == (type(refusal), str(refusal), sentence)


def test_every_kind_of_refusal_has_a_case():
    kinds = {
        kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, ValueError)
    }
    assert {type(refusal_of(call)) for call in CASES.values()} == kinds - {errors.Refusal}
