"""Homework of each kind, and edits to it: (code, words of the cause or None) for the right and the wrong."""


def edited(code, *edits):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in code, old
        code = code.replace(old, new)
    return code


KNN = """
import numpy as np
from collections import Counter
class Model:
    def __init__(self, k=5): self.k = k
    def fit(self, X, y): self.X, self.y = X, y
    def predict(self, X): return [self.one(x) for x in X]
    def one(self, x):
        d = np.sqrt(((self.X - x) ** 2).sum(axis=1))
        near = np.argsort(d)[:self.k]
        return Counter(self.y[near]).most_common(1)[0][0]
"""
DISTANCE, VOTE = "np.sqrt(((self.X - x) ** 2).sum(axis=1))", "Counter(self.y[near]).most_common(1)[0][0]"
RANDOM_TIE = "np.argmax(np.bincount(self.y[near], minlength=3) + np.random.rand(3) / 2)"

TREE = """
import numpy as np
class Model:
    def __init__(self, max_depth=4, min_samples_split=2):
        self.limit, self.least = max_depth, min_samples_split
    def mix(self, y):
        p = np.unique(y, return_counts=True)[1] / len(y)
        return 1 - (p ** 2).sum()
    def fit(self, X, y): self.root = self.grow(X, y, 0)
    def grow(self, X, y, depth):
        best, split = -1, None
        if depth < self.limit and len(set(y)) > 1 and len(y) >= self.least:
            for j in range(X.shape[1]):
                v = np.unique(X[:, j])
                for t in (v[:-1] + v[1:]) / 2:
                    m = X[:, j] <= t
                    gain = self.mix(y) - m.mean() * self.mix(y[m]) - (~m).mean() * self.mix(y[~m])
                    if gain > best: best, split = gain, (j, t, m)
        if split is None: return np.bincount(y).argmax()
        j, t, m = split
        return j, t, self.grow(X[m], y[m], depth + 1), self.grow(X[~m], y[~m], depth + 1)
    def predict(self, X): return [self.walk(x, self.root) for x in X]
    def walk(self, x, node):
        while isinstance(node, tuple): node = node[2] if x[node[0]] <= node[1] else node[3]
        return node
"""
MIDWAY, LEAF = "(v[:-1] + v[1:]) / 2", "np.bincount(y).argmax()"
ENTROPY = "1 - (p ** 2).sum()", "-(p * np.log(p + 1e-9)).sum()"
UNWEIGHTED = "m.mean() * ", "0.5 * ", "(~m).mean() * ", "0.5 * "

FOREST = (
    edited(TREE, "class Model", "class Tree")
    + """
class Model:
    def __init__(self, n_trees=7, max_depth=3, seed=11):
        self.n, self.depth, self.seed = n_trees, max_depth, seed
    def fit(self, X, y):
        random, self.trees = np.random.default_rng(self.seed), []
        for _ in range(self.n):
            rows, columns = random.integers(len(y), size=len(y)), [0, 1]
            self.trees.append((Tree(self.depth), columns))
            self.trees[-1][0].fit(X[rows][:, columns], y[rows])
    def predict(self, X):
        return [np.bincount(v).argmax() for v in np.array([t.predict(X[:, c]) for t, c in self.trees]).T]
"""
)

SMO = """
import numpy as np
class Model:
    def __init__(self, C=1.0, kernel="rbf", gamma=0.7, tol=1e-3, max_passes=5):
        self.C, self.kernel, self.gamma, self.tol, self.passes = C, kernel, gamma, tol, max_passes
    def K(self, A, B):
        if self.kernel == "linear": return A @ B.T
        return np.exp(-self.gamma * ((A[:, None] - B) ** 2).sum(axis=2))
    def fit(self, X, y):
        y, n, C, K = np.where(y > 0, 1, -1), len(y), self.C, self.K(X, X)
        a, b, calm = np.zeros(n), 0, 0
        for _ in range(300):
            calm += 1
            for i in range(n):
                Ei = a * y @ K[i] + b - y[i]
                if (y[i] * Ei < -self.tol and a[i] < C) or (y[i] * Ei > self.tol and a[i] > 0):
                    j = (i + np.random.randint(1, n)) % n
                    Ej, eta, s = a * y @ K[j] + b - y[j], K[i, i] + K[j, j] - 2 * K[i, j], a[i] + a[j]
                    L, H = (s - C, s) if y[i] == y[j] else (a[j] - a[i], C + a[j] - a[i])
                    dj = np.clip(a[j] + y[j] * (Ei - Ej) / eta, max(0, L), min(C, H)) - a[j]
                    if abs(dj) < 1e-5: continue
                    di, calm = -y[i] * y[j] * dj, 0
                    a[i] += di; a[j] += dj
                    b1 = b - Ei - y[i] * di * K[i, i] - y[j] * dj * K[i, j]
                    b2 = b - Ej - y[i] * di * K[i, j] - y[j] * dj * K[j, j]
                    b = b1 if 0 < a[i] < C else b2 if 0 < a[j] < C else (b1 + b2) / 2
            if calm > self.passes: break
        self.X, self.ay, self.b = X, a * y, b
    def predict(self, X): return np.where(self.K(X, self.X) @ self.ay + self.b > 0, 1, -1)
"""
LINEAR_SMO = edited(SMO, 'kernel="rbf"', 'kernel="linear"')

DESCENT = """
import numpy as np
class Model:
    def __init__(self, lr=0.01, lam=0.01, n_iters=1000): self.lr, self.lam, self.n = lr, lam, n_iters
    def fit(self, X, y):
        y, w, b = np.where(y > 0, 1, -1), np.zeros(X.shape[1]), 0
        for t in range(1, self.n + 1):
            short = y * (X @ w + b) < 1
            w = w - self.lr * (self.lam * w - (short * y) @ X / len(y))
            b = b + self.lr * (short * y).mean()
        self.w, self.b = w, b
    def predict(self, X): return np.sign(X @ self.w + self.b)
"""
PEGASOS = """
import numpy as np
class Model:
    def __init__(self, lam=0.01, T=5000): self.lam, self.T = lam, T
    def fit(self, X, y):
        X, y, w = np.c_[X, np.ones(len(X))], np.where(y > 0, 1, -1), np.zeros(X.shape[1] + 1)
        for t, i in enumerate(np.random.randint(len(y), size=self.T), 1):
            w = (1 - 1 / t) * w + (y[i] * X[i] @ w < 1) * y[i] * X[i] / (self.lam * t)
        self.w = w
    def predict(self, X): return np.sign(X @ self.w[:-1] + self.w[-1])
"""
PROGRAM = """
import numpy as np
from scipy.optimize import minimize
class Model:
    def fit(self, X, y):
        y = np.where(y > 0, 1, -1)
        margins = {"type": "ineq", "fun": lambda v: y * (X @ v[:2] + v[2]) - 1}
        self.v = minimize(lambda v: v[:2] @ v[:2] / 2, np.zeros(3), constraints=margins).x
    def predict(self, X): return np.sign(X @ self.v[:2] + self.v[2])
"""

RIGHT = {
    "knn plain": (KNN, "tied votes"),
    "knn with random ties": (edited(KNN, "k=5", "k=4", VOTE, RANDOM_TIE), "tied votes"),
    "knn with another name for k": (edited(KNN, "k=5): self.k = k", "voters=9): self.k = voters"), "tied"),
    "knn weighted": (edited(KNN, VOTE, "np.bincount(self.y[near], 1 / (d[near] + 1e-5)).argmax()"), ""),
    "knn asked for l1": (edited(KNN, "k=5", "k=5, norm='l1'", DISTANCE, "abs(self.X - x).sum(axis=1)"), ""),
    "knn of order q": (edited(KNN, "k=5", "k=5, q=1", DISTANCE, "abs(self.X - x).sum(axis=1)"), ""),
    "knn by a bell": (
        edited(
            KNN, "k=5", "k=5, width=1.0", VOTE, "np.bincount(self.y[near], np.exp(-d[near] ** 2)).argmax()"
        ),
        "another way",
    ),
    "knn for two classes": (edited(KNN, VOTE, "int(self.y[near].mean() > 0.5)"), None),
    "tree with later ties": (edited(TREE, "gain > best", "gain >= best"), "equally good"),
    "tree at data values": (edited(TREE, MIDWAY, "v[:-1]"), "data value"),
    "tree with <": (edited(TREE, MIDWAY, "v[1:]", "<= t", "< t", "<= node", "< node"), "data value"),
    "tree a third of the way": (edited(TREE, MIDWAY, "(2 * v[:-1] + v[1:]) / 3"), "elsewhere"),
    "tree at deciles": (edited(TREE, MIDWAY, "np.percentile(v, range(10, 100, 10))"), "percentiles"),
    "tree at equal steps": (edited(TREE, MIDWAY, "np.linspace(v[0], v[-1], 10)[:-1]"), "equal steps"),
    "tree by error": (edited(TREE, "(p ** 2).sum()", "p.max()"), "equally good"),
    "tree by entropy": (edited(TREE, *ENTROPY), ""),
    "tree with large nodes": (edited(TREE, "split=2", "split=15"), "small nodes"),
    "tree with other names": (edited(TREE, "max_depth", "storeys", "min_samples_split", "few"), ""),
    "tree with a least gain": (
        edited(TREE, "split=2", "split=2, least=0.08", "-1, None", "0.08, None"),
        "sooner",
    ),
    "forest": (FOREST, "seed"),
    "forest of one feature a tree": (edited(FOREST, "[0, 1]", "[random.integers(2)]"), "seed"),
    "svm by SMO": (SMO, ""),
    "svm by linear SMO": (LINEAR_SMO, ""),
    "svm with a large C": (edited(LINEAR_SMO, "C=1.0", "C=10.0", "passes=5", "passes=10"), ""),
    "svm with a large C inside": (
        edited(LINEAR_SMO, "len(y), self.C", "len(y), 10", "C=1.0", "Z=None", "= C,", "= Z,"),
        "",
    ),
    "svm with a small C": (edited(SMO, "C=1.0", "C=0.05", "passes=5", "passes=10"), ""),
    "svm with sigma": (
        edited(SMO, "gamma=0.7", "sigma=0.6", "kernel, gamma,", "kernel, 0.5 / sigma**2,"),
        "",
    ),
    "svm by descent": (DESCENT, "close to an optimal one."),
    "svm by slow descent": (edited(DESCENT, "lr=0.01", "lr=0.001"), ""),
    "svm by Pegasos": (PEGASOS, ""),
    "svm with a hard margin": (PROGRAM, "as ours does"),
}
WRONG = {
    "knn skips": (edited(KNN, ":self.k]", "1:self.k + 1]"), "skips the nearest neighbour."),
    "knn one more": (edited(KNN, ":self.k]", ":self.k + 1]"), "k + 1"),
    "knn one fewer": (edited(KNN, ":self.k]", ":self.k - 1]"), "lets only k − 1"),
    "knn ignores k": (edited(KNN, ":self.k]", ":5]"), "whatever k"),
    "knn farthest": (edited(KNN, "argsort(d)", "argsort(-d)"), "farthest"),
    "knn manhattan": (edited(KNN, DISTANCE, "abs(self.X - x).sum(axis=1)"), "Manhattan"),
    "knn squares the sum": (edited(KNN, DISTANCE, "(self.X - x).sum(axis=1) ** 2"), "cancel"),
    "knn weights far ones": (
        edited(KNN, VOTE, "np.bincount(self.y[near], d[near]).argmax()"),
        "far neighbours",
    ),
    "knn minority": (edited(KNN, "most_common(1)[0]", "most_common()[-1]"), "fewest"),
    "knn highest label": (edited(KNN, VOTE, "max(Counter(self.y[near]))"), "highest label"),
    "knn averages": (edited(KNN, VOTE, "round(self.y[near].mean())"), "averages"),
    "knn stretched": (edited(KNN, "(self.X - x)", "((self.X - x) * (1, 1.3))"), None),
    "knn skips the second": (edited(KNN, "[:self.k]", "[np.r_[0, 2:self.k + 1]]"), None),
    "tree deeper": (edited(TREE, "depth < self", "depth <= self"), "deeper"),
    "tree shallower": (edited(TREE, "(X, y, 0)", "(X, y, 1)"), "short"),
    "tree unlimited": (edited(TREE, "depth + 1", "depth"), "past the depth"),
    "tree unweighted": (edited(TREE, *UNWEIGHTED[2:], *UNWEIGHTED[:2]), "does not weight"),
    "tree unweighted entropy": (edited(TREE, *UNWEIGHTED[2:], *UNWEIGHTED[:2], *ENTROPY), "does not weight"),
    "tree worst": (
        edited(TREE, "1 - (p ** 2).sum()", "(p * np.log2(p)).sum()", "-1, None", "-9, None"),
        "least gain",
    ),
    "tree one feature": (edited(TREE, "X.shape[1]", "X.shape[1] - 1"), "first feature"),
    "tree first label": (edited(TREE, LEAF, "y[0]"), "first point"),
    "tree swapped": (edited(TREE, "<= node", "> node"), "wrong branch"),
    "tree of two minds": (edited(TREE, MIDWAY, "v[:-1]", "<= node", "< node"), "on a threshold"),
    "tree counts twice": (edited(TREE, "y[m], depth + 1", "y[m], depth + 2"), None),
    "tree every other cut": (edited(TREE, MIDWAY, f"({MIDWAY})[::4]"), None),
    "forest unsampled": (
        edited(FOREST, "random.integers(len(y), size=len(y))", "np.arange(len(y))"),
        "no sampling",
    ),
    "forest asks one tree": (edited(FOREST, "in self.trees]", "in self.trees[:1]]"), "one tree as with many"),
    "tree ignores its leaf size": (edited(TREE, "split=2", "split=2, min_samples_leaf=6"), "fewer points"),
    "forest mixes labels": (edited(FOREST, "y[rows])", "y)"), None),
    "tree with no impurity": (edited(TREE, "(p ** 2).sum()", "1"), None),
    "svm averages b": (edited(LINEAR_SMO, "a * y, b", "a * y, (y - K @ (a * y))[a > 1e-5].mean()"), "α = C"),
    "svm takes one b": (
        edited(LINEAR_SMO, "a * y, b", "a * y, (y - K @ (a * y))[a > 1e-5][0]", "passes=5", "passes=40"),
        "α = C",
    ),
    "svm drops b": (edited(SMO, " + self.b >", " >"), "missing"),
    "svm linear drops b": (edited(LINEAR_SMO, " + self.b >", " >"), "missing"),
    "svm never learns b": (edited(DESCENT, "b = b + self.lr", "b = 0"), "missing"),
    "svm minus b": (edited(LINEAR_SMO, " + self.b >", " - self.b >"), "wrong sign"),
    "svm descent minus b": (edited(DESCENT, "+ self.b)", "- self.b)"), "wrong sign"),
    "svm unsquared": (edited(SMO, "sum(axis=2))", "sum(axis=2) ** 0.5)"), "square"),
    "svm divides": (edited(SMO, "-self.gamma *", "-1 / self.gamma *", "0.7", "2.0"), "divides"),
    "svm unbounded": (edited(LINEAR_SMO, "len(y), self.C", "len(y), 1e9", "C=1.0", "C=0.1"), "hard"),
    "svm without y": (edited(SMO, "X, a * y, b", "X, a, b"), "one class"),
    "svm climbs": (edited(DESCENT, "b = b +", "b = b -"), "one class"),
    "svm tests f, not yf": (edited(DESCENT, "y * (X @ w + b) <", "X @ w + b <"), None),
}
