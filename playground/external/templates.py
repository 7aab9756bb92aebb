"""The files that a new model can start from."""

from pathlib import Path
from typing import NamedTuple

import algorithms
from playground.core.assets import ASSETS
from playground.core.messages import tr

TEXTBOOK, EXAMPLES = Path(algorithms.__file__).parent / "textbook", ASSETS / "models"


class Template(NamedTuple):
    title: str
    path: Path


TEMPLATES = (
    Template(tr("KNN"), TEXTBOOK / "knn.py"),
    Template(tr("Decision tree"), TEXTBOOK / "decision_tree.py"),
    Template(tr("Random forest"), TEXTBOOK / "random_forest.py"),
    Template(tr("Perceptron"), TEXTBOOK / "perceptron.py"),
    Template(tr("SVM"), TEXTBOOK / "svm.py"),
    Template(tr("Logistic regression"), EXAMPLES / "logistic_regression.py"),
    Template(tr("Gaussian naive Bayes"), EXAMPLES / "naive_bayes.py"),
    Template(tr("AdaBoost"), EXAMPLES / "adaboost.py"),
    Template(tr("Neural network"), EXAMPLES / "neural_network.py"),
)
