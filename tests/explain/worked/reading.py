"""Reads a worked solution as a student does: from the printed words and tables alone."""

import math
import re
from fractions import Fraction

import numpy as np

from playground.core.text import Math, Table
from playground.explain.worked.views import worked_paper
from tests.documents import fit_of, of_points

NUMBER = r"−?\d+(?:[./]\d+)?"
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def words(spans):
    text = "".join(s if isinstance(s, str) else "§" if isinstance(s, Math) else s.text for s in spans)
    return text.replace("\N{NO-BREAK SPACE}", " ")


def lines(part):
    return [words(block) for block in part.working if not isinstance(block, Table)]


def cells(table):
    return [[words([cell]) for cell in row] for row in table.rows]


def tables(part):
    return [cells(block) for block in part.working if isinstance(block, Table)]


def value(text):
    return Fraction(text.replace("−", "-"))


def values(rows):
    return np.array([[float(value(cell)) for cell in row] for row in rows])


def calculate(text):
    """A printed sum, keyed into a calculator."""
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0].translate(SUPERSCRIPTS), text)
    text = text.translate(str.maketrans("−×[]", "-*()")).replace(" log₂", "*log2")
    text = re.sub(r"(?<![\w.])\d+(\.\d+)?", lambda number: f"F('{number[0]}')", text)
    return eval(text, {"F": Fraction, "log2": math.log2, "exp": math.exp})


def rounds_to(exact, printed, places=None):
    """Whether `printed` is right in its last digit, or exactly right where it is a fraction."""
    places = len(printed.partition(".")[2]) if places is None else places
    room = Fraction(1, 2 * 10**places) if places else 0
    return abs(Fraction(exact) - value(printed)) <= room + Fraction(1, 10**15)


def random_document(seed, model, classes=2, **params):
    """Whole numbers, halves and mouse positions take turns."""
    rng = np.random.default_rng(seed)
    n = int(rng.integers(4, 21))
    labels = rng.permutation(np.arange(n) % classes)
    points = rng.normal(size=(n, 2)) * 2 + 2.5 * labels[:, None]
    points = [points.round(), (2 * points).round() / 2, points][seed % 3]
    return of_points(points, labels.tolist(), None, model, **params)


def solved(document, probe=None):
    fit = fit_of(document)
    paper = worked_paper(fit, probe, document.pair)
    return fit, paper, {part.heading: part for part in paper.parts}
