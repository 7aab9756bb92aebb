"""The same SVM in scikit-learn."""

import math

import numpy as np

from algorithms.svm import SVM
from playground.core.adapter import Script
from playground.core.fit import Fit
from playground.core.messages import tr

STIFF = 1e4  # of α·K(x, x); from about here, SVC's steps grow in proportion to it
CROWD = 2_000  # points; beyond this, each step is slow enough to matter sooner
MOST_WORK = 5e9  # steps × points: about ten seconds


def svc_script(fit: Fit[SVM]) -> Script:
    settings = {**fit.adapter.in_force(fit.params), "tol": 1e-6}
    machines = fit.model.machines_.values()
    largest = max((float(machine.alpha.max()) for machine in machines), default=1.0)
    differences = [tr("SVC stops at a tolerance, so at a large C it can differ slightly from the optimum.")]
    if math.isinf(settings["C"]):
        settings["C"] = float(f"{10 * largest:.0e}")
        differences.append(tr("scikit-learn has no hard margin; a C above every α gives the same model."))
    if len(fit.class_ids) > 2:
        settings["break_ties"] = True
    farthest = fit.X[[np.linalg.norm(fit.X, axis=1).argmax()]]
    similarity = max((float(machine.kernel(farthest, farthest)[0, 0]) for machine in machines), default=0.0)
    warning = ""
    if any(machine.is_constant for machine in machines):
        warning = tr("SVC only comes near w = 0, so it may draw a boundary where there is none.")
    if largest * similarity * max(len(fit.X) / CROWD, 1) >= STIFF:
        settings |= {"tol": 1e-3, "max_iter": max(int(MOST_WORK / max(len(fit.X), 200)), 2 * len(fit.X))}
        warning = tr(
            "At these settings SVC can run for minutes, so max_iter stops it early and its boundary may "
            "differ. Remove max_iter to wait for the optimum."
        )
    return Script.calling("sklearn.svm", "SVC", settings, differences, warning)
