"""What the page of two classes says and draws."""

from dataclasses import asdict
from functools import cached_property, partial

from bookstore_lab.metrics.calibration import Band
from bookstore_lab.render import binary, certainty, decision, verdict
from bookstore_lab.render.page import charts, opening, options
from bookstore_lab.render.page.drawing import Bar, Chart
from bookstore_lab.render.page.explorer import explorer
from bookstore_lab.render.page.reader import OPTION, Reader
from bookstore_lab.render.page.retyping import retyping
from bookstore_lab.render.report import sections
from bookstore_lab.render.wording import decision_name, judged_rows, nouns
from bookstore_lab.results import BinaryResult, Section


class TwoClassesPage:
    template = "templates/two_classes.html"

    def __init__(self, result: BinaryResult) -> None:
        self.result, setup = result, result.setup
        self.reader = Reader(result.source, [setup.label, *setup.features, *result.models])
        self.noun = nouns(result)
        # Generated orders are for a class, which should guess before it sees the answers.
        self.is_lab = result.seed is not None and setup.preset
        self.explorer = explorer(result, hides_answer=self.is_lab)
        self.facts = opening.facts(result)
        self.retyping = retyping(result)
        self.headline = verdict.headline(result)
        self.judged = judged_rows(result)
        self.decided = decision_name(result) if result.decision else ""
        self.routing = decision.routing(result)
        self.importance = decision.importance(result)
        self.intervals = certainty.intervals(result)
        self.calibration = binary.calibration(result)
        self.notes = [note for note in result.notes if not OPTION.search(note)]
        self.evidence = verdict.against_rival(result) if result.verdict else ""
        self.costs_assumed = verdict.costs_assumed(result) if result.verdict else ""
        self.other_assumptions = verdict.other_assumptions(result) if result.verdict else ""
        self.few_rows = verdict.few_rows(result)
        self.recommendation = verdict.recommendation(result)
        self.outcome = partial(options.outcome, result)
        self.found_rule_share = verdict.found_rule_share(result)

    @property
    def question(self) -> str:
        if self.noun.rows == "orders":
            return "Which orders will be cancelled?"
        return f"Is it worth acting on a prediction of {self.result.setup.label}?"

    @property
    def explored(self) -> str:
        """The rows of the slider, such as "4,903 validation orders"."""
        assert self.explorer
        kinds = {"all rows": "", "out of fold": "training "}
        kind = kinds.get(self.result.setup.chosen_on, f"{self.result.setup.chosen_on} ")
        return f"{self.explorer.positives + self.explorer.negatives:,} {kind}{self.noun.rows}"

    @property
    def ranked(self) -> str:
        """The rows of the curves and of calibration."""
        rows, kind = (
            self.result.models[self.result.leader].at_half.rows,
            self.result.setup.ranked_on,
        )
        return f"{rows:,} {'' if kind == 'all rows' else f'{kind} '}{self.noun.rows}"

    @property
    def guesses(self) -> list[tuple[str, str]]:
        return opening.guesses(self.result, self.bands)

    @cached_property
    def bands(self) -> dict[str, list[Band]]:
        """Of the models in the calibration table."""
        names = dict.fromkeys(row[0] for row in self.calibration.rows) if self.calibration else {}
        return {n: [b for b in self.result.models[n].calibration or () if b.rows] for n in names}

    @property
    def tables(self) -> list[Section]:
        return [s for s in sections(self.result) if s.name not in ("verdict", "notes")]

    @cached_property
    def charts(self) -> dict[str, Chart]:
        result, found = self.result, {}
        if result.gain_curves:
            found["gain"] = charts.gain(result)
        curves = {
            n: [c for _, c in model.curve] for n, model in result.models.items() if model.curve
        }
        if len(curves) > (1 if self.explorer else 0):
            curves = {result.leader: curves[result.leader]} | curves
            found["all-roc"] = charts.roc(curves)
            found["all-precision-recall"] = charts.precision_recall(curves)
        drawn = charts.calibration(self.bands, self.noun.positive) if self.bands else []
        return found | {f"calibration-{n}": chart for n, chart in enumerate(drawn)}

    @cached_property
    def bars(self) -> dict[str, list[Bar]]:
        found = {
            "savings": options.savings(self.result) or options.catches(self.result),
            "importance": charts.importance(self.result),
            "differences": charts.differences(self.result) if "all-roc" in self.charts else [],
        }
        return {name: bars for name, bars in found.items() if bars}

    @property
    def data(self) -> dict[str, object]:
        """What the scripts read."""
        flat = self.result.flat_costs
        return {
            "currency": self.result.setup.goal.costs.currency or "",
            "costs": flat and {"falseAlarm": flat.false_alarm, "miss": flat.miss},
            "phrases": options.PHRASES,
            "charts": {name: asdict(chart) for name, chart in self.charts.items()},
            "bars": {name: list(map(asdict, bars)) for name, bars in self.bars.items()},
            "explorer": self.explorer and asdict(self.explorer),
            "retyping": self.retyping and asdict(self.retyping),
        }
