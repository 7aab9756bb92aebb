"""An SVM by hand: the problem, the multipliers, the boundary, the margin and the check."""

import math
from collections.abc import Iterable
from fractions import Fraction

from algorithms.svm import SVM
from playground.core.errors import UserError
from playground.core.fit import Fit
from playground.core.geometry import Point
from playground.core.messages import plural_template, tr
from playground.core.text import Block, Math, Span, Styled, Table, spans
from playground.explain.worked.example import Example
from playground.explain.worked.numerals import (
    added,
    combination,
    decimal,
    dot,
    factor,
    fixed,
    fraction,
    indexed,
    series,
    vector,
)
from playground.explain.worked.paper import Paper, Part, strong
from playground.models.svm.pairs import Pair
from playground.models.svm.worked_guesses import guesses
from playground.models.svm.worked_numbers import SvmNumbers

MOST_EQUATIONS = 6  # with more support vectors, the system is given by its rule alone
MOST_EXPANDED = 4  # points for which the dual is multiplied out
ONE = Fraction(1)


def svm_paper(fit: Fit[SVM], probe: Point | None, classes: tuple[int, int] | None = None) -> Paper:
    example, pair = Example.of(fit, probe, scaled=True), Pair.picked(fit, classes)
    if pair is None:
        raise UserError(tr("An SVM separates two classes, and these points have no second class."))
    svm = SvmNumbers.of(example, pair)
    parts = [_problem(svm), _search(svm), _multipliers(svm), _boundary(svm), _margin(svm), _check(svm)]
    if not svm.is_linear:
        parts.insert(0, _kernel_matrix(svm))
    if probe:
        parts.append(_prediction(svm))
    title = tr("A support vector machine by hand")
    return Paper(title, _setting(svm), svm.example.table(svm.rows), probe, parts, _answer(svm))


def _setting(svm: SvmNumbers) -> list[Block]:
    example, params = svm.example, svm.pair.fit.params
    signs = tr(r"Class {positive} has $y = 1$ and class {negative} has $y = \text{−}1$.")
    blocks: list[Block] = [
        spans(signs, positive=example.name(svm.classes[1]), negative=example.name(svm.classes[-1]))
    ]
    if len(example.fit.class_ids) > 2:
        blocks.append((tr("Every pair of classes has a machine of its own. This is the one for these two."),))
    if svm.C is None:
        blocks.append((tr("The margin is hard: no point may lie inside it."),))
    else:
        blocks.append(spans(tr("The margin is soft, with C = {C}."), C=decimal(svm.C)))
    if svm.is_weighted:
        text = tr(
            "With class weights, each point has its class's own C: {first} for {positive} and {second} for "
            "{negative}. That is its C wherever C appears below."
        )
        first, second = (svm.write(svm.bounds[svm.y.index(sign)]) for sign in (1, -1))
        positive, negative = (example.name(svm.classes[sign]) for sign in (1, -1))
        blocks.append(spans(text, first=first, second=second, positive=positive, negative=negative))
    if svm.is_linear:
        blocks.append(spans(tr(r"The SVM is linear: $f(\mathbf{x}) = \mathbf{w} \cdot \mathbf{x} + b$.")))
    elif params["kernel"] == "poly":
        text = tr(
            r"The kernel is $K(\mathbf{u}, \mathbf{v}) = (\gamma\, \mathbf{u} \cdot \mathbf{v} + r)^d$, "
            "with γ = {gamma}, r = {r} and d = {degree}."
        )
        gamma, r = decimal(svm.setting("gamma")), decimal(svm.setting("coef0"))
        blocks.append(spans(text, gamma=gamma, r=r, degree=params["degree"]))
    else:
        text = tr(
            "The kernel is "
            r"$K(\mathbf{u}, \mathbf{v}) = \exp(\text{−}\gamma \|\mathbf{u} - \mathbf{v}\|^2)$, "
            "with γ = {gamma}."
        )
        blocks.append(spans(text, gamma=decimal(svm.setting("gamma"))))
    if svm.places is not None:
        text = tr("Carry {places} decimal places, and give $f$ to {fewer}.")
        blocks.append(spans(text, places=svm.places, fewer=svm.result_places))
    return blocks + example.remarks()


def _answer(svm: SvmNumbers) -> tuple[Span, ...]:
    support, b = series(svm.numbers[i] for i in svm.support), f"b = {svm.write(svm.b)}"
    if svm.pair.machine.is_constant:
        text = tr("**w = 0** and **{b}**, so this machine always says {name} and has no margin.")
        return spans(text, b=b, name=svm.example.name(svm.constant_class))
    if svm.is_linear:
        text = tr("The support vectors are points **{support}**, with **{w}** and **{b}**.")
        return spans(text, support=support, w=f"w = {vector(svm.w, svm.write)}", b=b)
    return spans(tr("The support vectors are points **{support}**, and **{b}**."), support=support, b=b)


def _matrix(svm: SvmNumbers, among: Iterable[int]) -> Table:
    among = list(among)
    places = any((svm.gram[i][j] * 1000).denominator > 1 for i in among for j in among) and svm.places

    def write(value: Fraction) -> str:
        return fixed(value, places) if places else decimal(value)

    rows: list[list[Span]] = [
        [Styled(str(svm.numbers[i]), "muted"), *(write(svm.gram[i][j]) for j in among)] for i in among
    ]
    return Table(["K", *(str(svm.numbers[j]) for j in among)], rows)


def _kernel_matrix(svm: SvmNumbers) -> Part:
    (u, v), params = svm.points[:2], svm.pair.fit.params
    gamma = decimal(svm.setting("gamma"))
    if params["kernel"] == "poly":
        power = str(params["degree"]).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        products = " + ".join(
            f"{factor(decimal(p))} × {factor(decimal(q))}" for p, q in zip(u, v, strict=True)
        )
        entry = f"({gamma} × ({products}) + {decimal(svm.setting('coef0'))}){power}"
    else:
        squares = " + ".join(f"{factor(decimal(p - q))}²" for p, q in zip(u, v, strict=True))
        entry = f"exp(−{gamma} × ({squares}))"
    text = tr(r"Each entry is $K_{ij} = K(\mathbf{x}_i, \mathbf{x}_j)$. For points {first} and {second}:")
    working: list[Block] = [
        spans(text, first=svm.numbers[0], second=svm.numbers[1]),
        (f"{entry} = {decimal(svm.gram[0][1])}",),
        _matrix(svm, range(len(svm.points))),
    ]
    return Part((tr("Compute the kernel matrix."),), tr("The kernel matrix"), working)


def _alpha(svm: SvmNumbers, i: int) -> str:
    return indexed("α", svm.numbers[i])


def _problem(svm: SvmNumbers) -> Part:
    working: list[Block] = []
    everyone = range(len(svm.points))
    if svm.is_linear:
        cost = r"\frac{1}{2}(" + " + ".join(f"w_{j}^2" for j in range(1, len(svm.points[0]) + 1)) + ")"
        if svm.C is None:
            working.append(spans(tr("Minimise {cost} subject to:"), cost=Math(cost)))
        else:
            cost += r" + \Sigma_i C_i \xi_i" if svm.is_weighted else r" + C \Sigma_i \xi_i"
            working.append(spans(tr(r"Minimise {cost} subject to $\xi_i \geq 0$ and:"), cost=Math(cost)))
        rows = []
        for number, x, y in zip(svm.numbers, svm.points, svm.y, strict=True):
            left = combination(
                [*((y * value, indexed("w", j)) for j, value in enumerate(x, 1)), (y * ONE, "b")]
            )
            right = "1" if svm.C is None else f"1 − {indexed('ξ', number)}"
            rows.append([str(number), f"{y:+}".replace("-", "−"), f"{left} ≥ {right}"])
        working.append(Table([tr("point"), "y", tr("constraint")], rows))
        text = tr(
            r"Give each constraint a multiplier $\alpha_i$, "
            r"and let $K_{ij} = \mathbf{x}_i \cdot \mathbf{x}_j$."
        )
        working.append(spans(text))
    dual = tr(
        r"The dual problem is to maximise "
        r"$\Sigma_i \alpha_i - \frac{1}{2} \Sigma_i \Sigma_j \alpha_i \alpha_j y_i y_j K_{ij}$."
    )
    working.append(spans(dual))
    if len(everyone) <= MOST_EXPANDED:
        terms = [(svm.gram[i][i], f"{_alpha(svm, i)}²") for i in everyone]
        terms += [
            (2 * svm.y[i] * svm.y[j] * svm.gram[i][j], _alpha(svm, i) + _alpha(svm, j))
            for i in everyone
            for j in everyone[i + 1 :]
        ]
        expanded = f"{added(_alpha(svm, i) for i in everyone)} − ½({combination(terms)})"
        working.append(spans(tr("With the numbers in, that is {dual}."), dual=expanded))
    balance = combination((svm.y[i] * ONE, _alpha(svm, i)) for i in everyone) + " = 0"
    if svm.C is None:
        working.append(spans(tr("Every α must be at least 0, and {balance}."), balance=balance))
    else:
        text = tr("Every α must lie between 0 and {C}, and {balance}.")
        working.append(spans(text, C="C" if svm.is_weighted else decimal(svm.C), balance=balance))
    return Part((tr("Write down the optimisation problem for these points."),), tr("The problem"), working)


def _search(svm: SvmNumbers) -> Part:
    text = tr(
        "A few guesses do not find them here, so they are taken from the solver: points {support}. "
        "The check of the constraints will prove them right."
    )
    working = guesses(svm) or [spans(text, support=series(svm.numbers[i] for i in svm.support))]
    return Part((tr("Find the support vectors."),), tr("Finding the support vectors"), working)


def _multipliers(svm: SvmNumbers) -> Part:
    text = tr("Points {support} are the support vectors, so every other α is 0.")
    working: list[Block] = [spans(text, support=series(svm.numbers[i] for i in svm.support))]
    if bounded := [svm.numbers[i] for i in svm.support if i not in svm.free]:
        text = plural_template(
            "Point {points} is at the bound, α = C.", "Points {points} are at the bound, α = C.", len(bounded)
        )
        working.append(spans(text, points=series(bounded)))
    if svm.free:
        text = tr(
            r"A support vector $i$ whose α is not at a bound lies on the margin, so "
            r"$\Sigma_j y_j K_{ij} \alpha_j + b = y_i$. Also $\Sigma_j y_j \alpha_j = 0$."
        )
        working.append(spans(text))
        if svm.is_linear:
            working.append(_matrix(svm, svm.support))
        if len(svm.support) <= MOST_EQUATIONS:
            for i in svm.free:
                terms = [(svm.y[j] * svm.gram[i][j], _alpha(svm, j)) for j in svm.support]
                working.append((f"{combination([*terms, (ONE, 'b')])} = {fraction(svm.y[i] * ONE)}",))
            working.append((combination((svm.y[j] * ONE, _alpha(svm, j)) for j in svm.support) + " = 0",))
        if svm.alpha_is_unique:
            working.append((tr("These linear equations are solved by:"),))
        else:
            text = tr(
                "So many points lie on the margin that these equations have many solutions, which all give "
                "the same boundary. This one is the model's own, moved slightly to keep the fractions short:"
            )
            working.append((text,))
    rows: list[list[Span]] = [
        [str(svm.numbers[i]), strong(svm.write(svm.alpha[i])), svm.write(svm.signed_alpha[i])]
        for i in svm.support
    ]
    working.append(Table([tr("point"), "α", "α y"], rows))
    return Part((tr("Find their multipliers α."),), tr("The support vectors"), working)


def _products(svm: SvmNumbers, terms: Iterable[tuple[Fraction, Fraction]]) -> str:
    return " + ".join(f"{factor(svm.write(a))} × {factor(decimal(b))}" for a, b in terms)


def _boundary(svm: SvmNumbers) -> Part:
    working: list[Block] = []
    if svm.is_linear:
        terms = added(
            f"{'−' * (svm.y[i] < 0)}{svm.write(svm.alpha[i])} × {vector(svm.points[i])}" for i in svm.support
        )
        formula = Math(r"\mathbf{w} = \Sigma_i \alpha_i y_i \mathbf{x}_i")
        working.append((formula, f" = {terms} = ", strong(vector(svm.w, svm.write))))
    if svm.free:
        i = svm.free[0]
        text = tr("Point {number} lies on the margin, where $f = y$, so:")
        sum_ = _products(svm, svm.terms(svm.points[i]))
        working += [
            spans(text, number=svm.numbers[i]),
            (f"b = {fraction(svm.y[i] * ONE)} − [{sum_}] = ", strong(svm.write(svm.b))),
        ]
    else:
        text = tr(
            "Every α is 0 or C, so no equation fixes $b$. Any value from {low} to {high} meets the "
            "conditions, and this model takes **b = {b}**."
        )
        low, high = (svm.write(svm.carry(end)) for end in svm.b_range)
        working.append(spans(text, low=low, high=high, b=svm.write(svm.b)))
    if svm.is_linear:
        symbols = [name if len(name) <= 2 else f" {name}" for name in svm.example.axes]
        f = combination([*zip(svm.w, symbols, strict=True), (svm.b, "")], svm.write)
        task, heading = spans(tr(r"Find $\mathbf{w}$, $b$ and the boundary.")), tr("The boundary")
    else:
        kernels = [(svm.signed_alpha[i], f" K({indexed('x', svm.numbers[i])}, x)") for i in svm.support]
        f = combination([*kernels, (svm.b, "")], svm.write)
        task, heading = spans(tr("Find $b$ and the decision function.")), tr("The decision function")
    if svm.pair.machine.is_constant:
        text = tr("The terms cancel, so f(x) = {b} everywhere: there is no boundary.")
        working.append(spans(text, b=svm.write(svm.b)))
        if svm.places is not None:
            working.append((tr("Anything that is left of them is rounding."),))
    else:
        text = tr("So f(x) = {f}, and the boundary is where this is 0.")
        working.append(spans(text, f=" ".join(f.split())))
    return Part(task, heading, working, plane=())


def _margin(svm: SvmNumbers) -> Part:
    norm = svm.norm_squared
    if svm.is_linear:
        formula, terms = r"\|\mathbf{w}\|^2", " + ".join(f"{factor(svm.write(w))}²" for w in svm.w)
    else:
        formula = r"\|\mathbf{w}\|^2 = \Sigma_i \alpha_i\, y_i f(\mathbf{x}_i)"
        terms = " + ".join(
            f"{factor(svm.write(svm.alpha[i]))} × {factor(svm.write(svm.margins[i]))}" for i in svm.support
        )
    working: list[Block] = [(Math(formula), f" = {terms} = {svm.write(norm)}")]
    if norm == 0 or svm.pair.machine.is_constant:
        working.append(spans(tr("So $f$ is the same everywhere, and there is no margin.")))
    else:
        width = 2 / math.sqrt(norm)
        root = Fraction(math.isqrt(norm.numerator), math.isqrt(norm.denominator))
        places = max(3, 2 - math.floor(math.log10(width)))
        exact = svm.places is None and root**2 == norm
        value = f"= {fraction(2 / root)}" if exact else f"≈ {fixed(width, places)}"
        text = tr(r"The margin's width is $2 / \|\mathbf{w}\|$ = 2/√{norm} **{value}**.")
        working.append(spans(text, norm=factor(svm.write(norm)), value=value))
        if not svm.is_linear:
            working.append((tr("That is in the kernel's feature space, not on the plane."),))
    return Part((tr("Find the width of the margin."),), tr("The margin"), working)


def _check(svm: SvmNumbers) -> Part:
    soft = svm.C is not None
    if soft:
        text = tr(
            r"The slack is $\xi = \max(0, 1 - y f)$. At the optimum $y f \geq 1$ where α = 0, "
            r"$y f \leq 1$ where α = C, and $y f = 1$ where α is in between."
        )
    else:
        text = tr(r"At the optimum $y f \geq 1$ at every point, and $y f = 1$ wherever α is above 0.")
    rows: list[list[Span]] = []
    for i, margin in enumerate(svm.margins):
        place = (
            tr("beyond") if margin > 1 else tr("on it") if margin == 1 else
            tr("inside") if margin >= 0 else tr("wrong side")
        )  # fmt: skip
        values = [svm.y[i] * margin, margin, *[svm.slack[i]] * soft]
        rows.append([str(svm.numbers[i]), svm.write(svm.alpha[i]), *map(svm.write_result, values), place])
    working: list[Block] = [
        spans(text),
        Table([tr("point"), "α", "f", "y f", *["ξ"] * soft, tr("margin")], rows),
        (tr("Every point meets its condition, so this is the optimum."),),
    ]
    if svm.places is None:
        half = svm.norm_squared / 2
        primal, total = fraction(half), dot(svm.alpha, [ONE] * len(svm.alpha))
        if svm.C is not None:
            for C in dict.fromkeys(svm.bounds):
                slack = dot(svm.slack, [ONE * (own == C) for own in svm.bounds])
                primal += f" + {(fraction if svm.is_weighted else decimal)(C)} × {factor(fraction(slack))}"
            primal += f" = {fraction(half + dot(svm.bounds, svm.slack))}"
        dual = f"{fraction(total)} − {fraction(half)} = {fraction(total - half)}"
        text = tr("The two objectives agree: the primal is {primal}, and the dual is {dual}.")
        working.append(spans(text, primal=primal, dual=dual))
    return Part((tr("Check every constraint."),), tr("The check"), working)


def _prediction(svm: SvmNumbers) -> Part:
    example, query = svm.example, svm.example.query
    score, at = svm.f(query), vector(query)
    line = (
        f"f{at} = {added([_products(svm, svm.terms(query)), svm.write(svm.b)])} = {svm.write_result(score)}"
    )
    if svm.pair.machine.is_constant:
        text = tr("It is the same at every spot, so this machine always says {name}.")
        verdict: Block = spans(text, name=example.name(svm.constant_class))
    elif score == 0 and svm.places is None:
        verdict = (tr("That is 0, so the probe lies on the boundary."),)
    elif score == 0:
        verdict = (tr("That is 0 to these digits, so the probe is on the boundary or very near it."),)
    elif score > 0:
        verdict = spans(
            tr("That is positive, so this machine says {name}."), name=example.name(svm.classes[1])
        )
    else:
        verdict = spans(
            tr("That is negative, so this machine says {name}."), name=example.name(svm.classes[-1])
        )
    return Part(spans(tr("Classify the probe at {at}."), at=at), tr("The probe"), [(line,), verdict])
