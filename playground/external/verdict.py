"""Whether a user's model is ours, a valid variant of it, or different, and why."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Literal

import numpy as np

from algorithms.arrays import Floats
from algorithms.control import checkpoint
from algorithms.errors import Refusal
from playground.core.errors import ModelError
from playground.core.fit import Fit
from playground.core.messages import tr
from playground.core.params import Params
from playground.core.rubric import ProbeProblem, Reproduces, Rubric, Run, Variant
from playground.core.text import Block, spans
from playground.external.checking import Counterpart
from playground.models import ADAPTERS

MOST_POINTS = 400  # of the user's own, which are one more problem
ROUNDS = "iter|epoch|passes|steps"  # in the name of an argument
LONGER, PATIENCE = 20, 15.0  # at most so many times the rounds, and seconds, for an unconverged solver
FAR_FROM_OURS = 0.8  # below this agreement, a variant's sentence would mislead


@dataclass(frozen=True)
class Verdict:
    kind: Literal["same", "variant", "differs"] | None  # None where no probe problem ran
    cause: str | None = None  # a template, which may quote `settings`
    notes: tuple[str, ...] = ()
    settings: str = ""
    built_in: Params = field(default_factory=dict)  # our settings that the user's code has fixed otherwise
    on_own_points: bool = True  # whether the user's points were among the problems that were judged

    def given(self, agreement: float) -> "Verdict":
        """The plane has many more spots than a test asks about."""
        if self.kind == "variant" and agreement < FAR_FROM_OURS and not self.on_own_points:
            return replace(
                self,
                cause=tr(
                    "That holds on our test problems, which have two classes and features of like scale. "
                    "On your points its answers are far from ours."
                ),
            )
        if self.kind != "same" or agreement == 1:
            return self
        return replace(
            self, kind="variant", cause=tr("It passes every test, but differs at a few other spots.")
        )

    def lines(self) -> list[Block]:
        cause = [self.cause.format(settings=self.settings)] if self.cause else []
        return [spans(self._headline()), *((sentence,) for sentence in (*cause, *self.notes))]

    def _headline(self) -> str:
        if self.kind == "differs" and not self.cause:
            return tr(
                "**Different** from ours. The cause is unknown: none of the usual mistakes gives its answers."
            )
        return {
            "same": tr("**The same** as ours, on every test problem."),
            "variant": tr("**A valid variant** of ours."),
            "differs": tr("**Different** from ours."),
            None: tr("**No verdict**: your code fails on our small test problems."),
        }[self.kind]


class Examiner:
    def __init__(self, fit: Fit, counterpart: Counterpart) -> None:
        self._fit, self._counterpart, self._ours = fit, counterpart, ADAPTERS[counterpart.model]
        self._rubric: Rubric = resolve_name(self._ours.rubric)
        self._matches = counterpart.matches(fit.params)
        self._free = {param.name for param in self._ours.params} - {*self._matches, *counterpart.chosen}

    def verdict(self) -> Verdict:
        return replace(self._verdict(), on_own_points=self._rubric.any_points)

    def _verdict(self) -> Verdict:
        fit, started = self._fit, time.perf_counter()
        if not (runs := self._probe(fit.params)):
            return Verdict(None)
        longer = int(min(LONGER, PATIENCE / (time.perf_counter() - started)))
        if len(fit.rows) > MOST_POINTS:
            fit = fit.again(np.random.default_rng(0).choice(fit.rows, MOST_POINTS, replace=False))
        problem = ProbeProblem.around(fit.X, np.searchsorted(fit.class_ids, fit.y))
        own = self._run(fit, problem, np.searchsorted(fit.class_ids, fit.model.predict(problem.queries)))
        verdict = self._judge(runs, own)
        two = [run for run in runs if run.y.max() == 1]
        if verdict == Verdict("differs") and 0 < len(two) < len(runs):  # much homework is for two classes
            verdict = self._judge(two, own)
            if verdict.kind != "differs":
                return replace(
                    verdict,
                    notes=(
                        *verdict.notes,
                        tr("This holds for two classes: with three, its answers are not ours."),
                    ),
                )
        loose = any(verdict.cause == variant.sentence for variant in self._rubric.loose_variants)
        return self._given_longer(verdict, own, longer) if loose or verdict == Verdict("differs") else verdict

    def excuses(self, queries: Floats) -> bool:
        """Whether a valid variant of ours, fitted on the same points, gives the user's answers here."""
        fit = self._fit
        if not self._rubric.any_points or len(fit.rows) > MOST_POINTS:
            return False
        problem = ProbeProblem(fit.X, np.searchsorted(fit.class_ids, fit.y), queries)
        run = self._run(fit, problem, np.searchsorted(fit.class_ids, fit.model.predict(queries)))
        return any(variant.calculation([run]) for variant in self._rubric.variants)

    def _probe(self, arguments: Params) -> list[Run]:
        """The runs that its code completes. It may rightly refuse three classes, or ones that overlap."""
        runs = []
        for problem in self._rubric.problems(self._counterpart.params(self._fit)):
            changes = {
                self._matches[name]: to for name, to in problem.changes.items() if name in self._matches
            }
            params = {**arguments, **changes}
            try:
                model = self._fit.adapter.train(params, problem.X, problem.y, None)
                fit = replace(self._fit, X=problem.X, params=params, model=model)
                runs.append(self._run(fit, problem, model.predict(problem.queries)))
            except ModelError as error:
                if error.fatal:
                    break
        return runs

    def _run(self, fit: Fit, problem: ProbeProblem, answers: Any) -> Run:
        unmatched = {name: fit.params[name] for name in self._counterpart.unmatched(fit)}
        params = self._counterpart.params(fit)
        asked = {name: params[name] for name in self._matches}
        return Run(problem.X, problem.y, problem.queries, answers, params, unmatched, asked)

    def _is_ours(self, run: Run) -> bool:
        try:
            return np.array_equal(
                self._ours.train(run.params, run.X, run.y, None).predict(run.queries), run.answers
            )
        except Refusal:  # such as a hard margin where there is none
            return True

    def _judge(self, probes: Sequence[Run], own: Run) -> Verdict:
        rubric = self._rubric
        if all(map(self._is_ours, probes)) and self._is_ours(own):
            return Verdict("same")
        constant = all(np.ptp(run.answers) == 0 for run in probes)
        unknown = Verdict(
            "differs", tr("On each test problem it predicts one class everywhere.") if constant else None
        )
        judged = rubric.any_points and own.y.any()
        runs, settings = [*probes, *[own] * bool(judged)], list(rubric.settings(probes, self._free))

        def setting_for(reproduces: Reproduces) -> Params | None:
            for setting in settings:
                checkpoint()
                if reproduces(_with(runs, setting)):
                    return setting
            return None

        def first(variants: Sequence[Variant]) -> Verdict | None:
            for variant in variants:
                if (setting := setting_for(variant.calculation)) is not None:
                    return self._variant(variant, setting, runs)
            return None

        if found := first(rubric.variants):
            return found
        causes = [
            Verdict("differs", mistake.sentence, built_in=self._changes(setting))
            for mistake in rubric.mistakes
            if (setting := setting_for(mistake.calculation)) is not None
        ]
        if causes:
            return causes[0] if len(causes) == 1 and not constant else unknown
        return first(rubric.loose_variants) or unknown

    def _changes(self, setting: Params) -> Params:
        shown = self._counterpart.params(self._fit)  # a γ from the data is another on a probe problem
        return {name: setting[name] for name, now in shown.items() if setting.get(name, now) != now}

    def _variant(self, variant: Variant, setting: Params, runs: Sequence[Run]) -> Verdict:
        if not (changes := self._changes(setting)):
            return Verdict("variant", variant.sentence)
        listed = ", ".join(f"{name} = {_shown(value)}" for name, value in changes.items())
        if all(map(self._is_ours, _with(runs, setting))):
            return Verdict("variant", tr("It answers as ours does with {settings}."), (), listed, changes)
        note = tr("That is with ours set to {settings}.", settings=listed)
        return Verdict("variant", variant.sentence, (note,), built_in=changes)

    def _given_longer(self, verdict: Verdict, own: Run, times: int) -> Verdict:
        """With more rounds a sound solver comes right, and a small mistake stands out from the noise."""
        params = self._fit.params
        more = {
            name: times * n
            for name, n in params.items()
            if re.search(ROUNDS, name.lower()) and type(n) is int
        }
        if not (more and times > 1 and (runs := self._probe({**params, **more}))):
            return verdict
        later, listed = self._judge(runs, own), ", ".join(f"{name} = {n}" for name, n in more.items())
        if any(later.cause == mistake.sentence for mistake in self._rubric.mistakes):
            note = tr("That shows once it runs for longer, with {settings}.", settings=listed)
            return replace(later, notes=(note,))
        if verdict.kind == "differs" and later.kind != "differs":
            return Verdict(
                "variant", tr("It stops too soon, but comes right with {settings}."), settings=listed
            )
        return verdict


def _with(runs: Sequence[Run], setting: Params) -> list[Run]:
    return [replace(run, params={**run.params, **setting}) for run in runs]


def _shown(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)
