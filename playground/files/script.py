"""“Copy as Python”: the same fit in scikit-learn. Users' text enters the script only through repr."""

import textwrap

from playground.core.fit import Fit
from playground.core.geometry import Box

TEMPLATE = '''\
"""Boundary Lab's {title}, fitted and drawn with scikit-learn."""

import matplotlib.pyplot as plt
import numpy as np
{imports}

class_names = {names!r}
# Each row is x, y, class, and 1 for a test point.
rows = np.array([
{rows}
])
X, y, is_test = rows[:, :2], rows[:, 2].astype(int), rows[:, 3] == 1

{differences}
model = {model}
model.fit(X[~is_test], y[~is_test])
print("training accuracy:", model.score(X[~is_test], y[~is_test]))
if is_test.any():
    print("test accuracy:", model.score(X[is_test], y[is_test]))

left, right, bottom, top = {box!r}
xs, ys = np.meshgrid(np.linspace(left, right, 300), np.linspace(bottom, top, 300))
regions = model.predict(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)

plt.rcParams["text.parse_math"] = False  # names are plain text
figure, axes = plt.subplots()
keys = []
for label in class_names:
    colour = f"C{{label}}"
    axes.contourf(xs, ys, regions == label, levels=[0.5, 1.5], colors=colour, alpha=0.2)
    keys.append(axes.scatter(*X[(y == label) & ~is_test].T, s=20, color=colour))
    axes.scatter(*X[(y == label) & is_test].T, s=20, facecolors="none", edgecolors=colour)
axes.set(xlabel={x_name!r}, ylabel={y_name!r}, xlim=(left, right), ylim=(bottom, top))
axes.legend(keys, class_names.values())
plt.show()
'''


def python_script(fit: Fit, box: Box) -> str:
    dataset, script = fit.dataset, fit.family.script(fit)
    imports, model = [script.import_line], script.constructor
    if fit.standardize:
        imports += [
            "from sklearn.pipeline import make_pipeline",
            "from sklearn.preprocessing import StandardScaler",
        ]
        model = f"make_pipeline(StandardScaler(), {model})"
    columns = zip(dataset.points.tolist(), dataset.labels.tolist(), dataset.is_test.tolist(), strict=True)
    rows = [f"({x!r}, {y!r}, {label}, {test:d})," for (x, y), label, test in columns]
    return TEMPLATE.format(
        title=fit.family.title,
        imports="\n".join(sorted(imports)),
        names={slot: name for slot, name in dataset.classes.items() if dataset.class_sizes[slot]},
        rows=textwrap.indent("\n".join(" ".join(rows[i : i + 2]) for i in range(0, len(rows), 2)), "    "),
        differences="\n".join(f"# {sentence}" for sentence in script.differences),
        model=model,
        box=tuple(float(side) for side in box),
        x_name=dataset.x_name,
        y_name=dataset.y_name,
    )
