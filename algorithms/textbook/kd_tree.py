"""The KD-tree: find the nearest points without measuring them all.

Each node holds the median point along one axis and cuts space there; the axes
take turns. A search goes down the query's side of every cut. On the way back
it keeps a ball around the query that just holds the best points so far, and
crosses a cut only if the ball does. Equal distances go to the earlier point.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Found = list[tuple[float, int]]  # (distance, row of X), nearest first


class KDNode(NamedTuple):
    row: int  # of its point in X
    axis: int
    left: "KDNode | None"
    right: "KDNode | None"


class KDTree:
    def __init__(self, X: ArrayLike) -> None:
        self.X = np.array(X, float)
        self.root = self.build(list(range(len(self.X))), depth=0)

    # KdTreeSteps matches these lines' beginnings and variables.
    def build(self, rows: list[int], depth: int) -> KDNode | None:
        if not rows:
            return None
        axis = depth % self.X.shape[1]
        rows = sorted(rows, key=lambda row: self.X[row, axis])
        middle = len(rows) // 2
        median = rows[middle]
        left = self.build(rows[:middle], depth + 1)
        right = self.build(rows[middle + 1 :], depth + 1)
        return KDNode(median, axis, left, right)

    # KdTreeSteps matches these lines' beginnings and variables.
    def nearest(self, x: np.ndarray, k: int, p: float) -> Found:
        best: Found = []
        radius = np.inf

        # KdTreeSteps matches these lines' beginnings and variables.
        def search(node: KDNode | None) -> None:
            nonlocal best, radius
            if node is None:
                return
            point = self.X[node.row]
            offset = x[node.axis] - point[node.axis]
            near_side = node.left if offset < 0 else node.right
            far_side = node.right if offset < 0 else node.left
            search(near_side)
            distance = float(np.linalg.norm(x - point, ord=p))
            best = sorted([*best, (distance, node.row)])[:k]
            if len(best) == k:
                radius = best[-1][0]
            ball_crosses_cut = np.linalg.norm([offset], ord=p) <= radius
            if ball_crosses_cut:
                search(far_side)

        search(self.root)
        return best

    def query(self, X: ArrayLike, k: int = 1, p: float = 2.0) -> tuple:
        """The distances and the rows of the k points nearest to each of X."""
        found = np.array([self.nearest(x, k, p) for x in np.array(X, float)])
        return found[:, :, 0], found[:, :, 1].astype(int)


if __name__ == "__main__":
    X = [[2, 3], [5, 4], [9, 6], [4, 7], [8, 1], [7, 2]]
    distances, rows = KDTree(X).query([[3, 4.5]])
    print("nearest:", X[rows[0, 0]], "at", round(distances[0, 0], 3))
