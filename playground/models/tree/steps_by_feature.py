"""ID3 step by step, for words or many features: each feature's gain, the winner, and each branch in turn."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from algorithms.textbook import id3
from playground.core.content import Chart, ViewContent
from playground.core.geometry import Box
from playground.core.messages import plural_template, tr
from playground.core.text import Span, Styled, Table, shortened, spans
from playground.core.view import ViewContext
from playground.explain.steps.recording import Moment, Program, Stop
from playground.explain.steps.sample import Sample
from playground.explain.steps.walkthrough import StepContent, Walkthrough
from playground.explain.tree_diagram import Route, dot_diagram, text_diagram
from playground.explain.votes import Tally
from playground.models.tree.growth import why_a_leaf
from playground.models.tree.offers import goes_by_feature, node_rings
from playground.models.tree.splitting import figure
from playground.models.tree.steps import TreeSteps
from playground.models.tree.wording import STEPS_ACROSS, written_cut

LISTED = 5  # features in the table
MOST_NAMED = 6  # leaves; a larger tree is drawn as dots
LEVEL_LETTERS = 26  # and so is one whose branches at some depth have more


class FeatureSteps(Walkthrough):
    program = Program(
        id3,
        Stop("start", "grow", "majority =", "", "rows y depth", lambda v: v["depth"] == 0),
        Stop("leaf", "grow", "return majority", "", "rows y depth majority"),
        Stop("offers", "grow", "offers =", "", "rows y depth offers", lambda v: v["offers"]),
        Stop("split", "grow", "best =", "", "rows y depth offers best"),
        Stop("branch", "grow", "children[branch] =", "", "y depth best branch part children", on_entry=True),
        Stop("done", "grow", "return best", "", "rows y depth", lambda v: v["depth"] == 0),
    )

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.model = id3.ID3(**sample.arguments, words=sample.fit.dataset.words)
        self.moments = self.program.record(
            lambda: self.model.fit(sample.fit.inputs(sample.rows), sample.labels)
        )
        kinds = [(index, moment.kind, moment) for index, moment in enumerate(self.moments)]
        self.settled = {m.path[1:]: index for index, kind, m in kinds if kind in ("split", "leaf")}
        self.branches = {_route(m): self._branch(m) for _, kind, m in kinds if kind == "branch"}
        self.n_leaves = sum(kind == "leaf" for _, kind, _ in kinds)

    def content(self, context: ViewContext) -> ViewContent:
        """The plane keeps its own points, whose stacks show each cell's mix."""
        return replace(super().content(context), covers_points=False)

    def step_content(self, index: int, box: Box) -> StepContent:
        moment, fit = self.moments[index], self.sample.fit
        rows = self.sample.rows[moment["part" if moment.kind == "branch" else "rows"]]
        pruned = tr("This code grows the whole tree. Pruning comes afterwards.")
        return StepContent(
            self._sentence(moment),
            {"depth": str(moment["depth"]), "y": Tally.of(self.model.classes_, moment["y"]).as_variable(fit)},
            points=[] if moment.kind == "done" else [node_rings(fit, rows)],
            chart=replace(self._chart(index), title=tr("The tree so far")),
            table=self._table(moment["offers"]) if "offers" in moment.variables else None,
            aside=pruned if fit.params["ccp_alpha"] else "",
        )

    def _chart(self, index: int) -> Chart:
        nodes, moment = {}, self.moments[index]
        for route, at in self.settled.items():
            if at > index:
                if not route or self.settled[route[:-1]] <= index:
                    nodes[route] = Styled("?", "own" if route == _route(moment) else "muted", bold=True)
            elif (own := self.moments[at]).kind == "leaf":
                nodes[route] = self.class_name(self.model.classes_[own["majority"]])
            else:
                nodes[route] = Styled(self._test(own["best"]))
        letters = Counter(len(route) for route, answer in self.branches.items() for _ in answer)
        if self.n_leaves <= MOST_NAMED and max(letters.values(), default=0) <= LEVEL_LETTERS:
            chart = text_diagram(nodes, self.branches, self.settled)
            return replace(chart, least_height=0.7 * chart.least_height)
        current = None if moment.kind == "done" else _route(moment)
        return dot_diagram(self.settled, {route: node.ink for route, node in nodes.items()}, current, {})

    def _test(self, split: id3.Split) -> str:
        dataset = self.sample.fit.dataset
        name, values = shortened(dataset.feature_names[split.feature], 16), dataset.values[:, split.feature]
        if split.threshold is None:
            return name
        cut, step = self.sample.position(split.feature, split.threshold), values.max() - values.min()
        return f"{name} ≤ {written_cut(cut, step / STEPS_ACROSS, values)}"

    def _branch(self, moment: Moment) -> str:
        if words := self.sample.fit.dataset.words.get(moment["best"].feature):
            return shortened(words[int(moment["branch"])], 14)
        return ">" if moment["branch"] else "≤"

    def _table(self, offers: list[id3.Split]) -> Table:
        by_ratio, best = self.model.criterion == "gain_ratio", self.model.choose(offers)
        ranked = sorted(offers, key=lambda split: (split is not best, -split.gains[0]))[:LISTED]
        rows = [[self._test(s), figure(s.gains[0]), *[figure(s.ratio)] * by_ratio] for s in ranked]
        return Table([tr("feature"), tr("gain"), *[tr("gain ratio")] * by_ratio], rows)

    def _sentence(self, moment: Moment) -> tuple[Span, ...]:
        if moment.kind == "leaf":
            return why_a_leaf(self.sample, self.model.classes_, moment)
        if moment.kind == "offers":
            return spans(
                tr("**Each feature offers a split**: a branch for each word, or its best threshold.")
            )
        if moment.kind == "done":
            text = tr("Every branch ends in a leaf: **the tree is grown**, with {n} leaves.")
            return spans(text, n=self.n_leaves)
        if moment.kind == "start":
            text = plural_template(
                "The tree starts as **one node**, which holds the {n} training point.",
                "The tree starts as **one node**, which holds all {n} training points.",
                n := len(moment["y"]),
            )
            return spans(text, n=n)
        best = moment["best"]
        if moment.kind == "branch":
            text = plural_template(
                "Now **do the same on the branch {test}**, with its {n} point.",
                "Now **do the same on the branch {test}**, with its {n} points.",
                n := len(moment["part"]),
            )
            name, _, limit = self._test(best).rpartition(" ≤ ")
            branch = self._branch(moment)
            test = f"{self._test(best)} = {branch}" if best.threshold is None else f"{name} {branch} {limit}"
            return spans(text, n=n, test=test)
        if self.model.criterion == "gain_ratio":
            text = tr(
                "**{test} wins**: of those with at least the average gain, none has a larger gain ratio."
            )
        else:
            text = tr("**{test} wins**: no candidate gains more than its {gain}.")
        return spans(text, test=self._test(best), gain=figure(best.gains[0]))


def _route(moment: Moment) -> Route:
    """The node that the moment is about."""
    return moment.path[1:] + ((len(moment["children"]),) if moment.kind == "branch" else ())


def contents(context: ViewContext) -> Iterator[ViewContent]:
    return (FeatureSteps if goes_by_feature(context.fit) else TreeSteps).contents(context)
