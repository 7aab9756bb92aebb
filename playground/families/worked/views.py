"""Each model's views of this kind."""

from playground.core.inspector import Inspector

WORKED_VIEWS: dict[str, tuple[Inspector, ...]] = {"svm": (), "tree": (), "forest": (), "knn": ()}
