"""The real data sets that come with the app."""

import csv
from dataclasses import dataclass, replace

import numpy as np

from playground.core.assets import ASSETS
from playground.core.dataset import Dataset
from playground.core.features import from_features
from playground.core.messages import tr
from playground.core.projection import ColumnPair


@dataclass(frozen=True)
class Builtin:
    title: str
    credit: str
    file: str
    pair: ColumnPair

    def dataset(self) -> Dataset:
        header, *rows = csv.reader((ASSETS / "data" / self.file).read_text(encoding="utf-8").splitlines())
        values = np.array([row[:-1] for row in rows], dtype=np.float64)
        names, labels = np.unique([row[-1] for row in rows], return_inverse=True)
        dataset = from_features(values, labels, names.tolist(), header[:-1], self.pair)
        return replace(dataset, label_name=header[-1])


BUILTINS = {
    "iris": Builtin(
        tr("Iris"), tr("Data: E. Anderson and R. A. Fisher (1936)."), "iris.csv", ColumnPair(2, 3)
    ),
    "penguins": Builtin(
        tr("Palmer penguins"),
        tr("Data: K. Gorman and Palmer Station LTER; packaged by Horst, Hill and Gorman (CC0)."),
        "penguins.csv",
        ColumnPair(0, 1),
    ),
}
