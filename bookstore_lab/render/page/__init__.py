"""One page that needs no network. For two classes it holds counts, never a customer's rows."""

from dataclasses import asdict
from functools import cache
from typing import IO, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from bookstore_lab.render import binary, classes, wording
from bookstore_lab.render.axis import threshold_axis
from bookstore_lab.render.report import sections
from bookstore_lab.results import BinaryResult, ClassesResult, Result

MOST_IN_GRID = 12  # classes; past that, the page lists the confused pairs
PAIRS_LISTED = 30
LONGEST_REVIEW = 600


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__name__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(cell=wording.cell, money=wording.money, zip=zip)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates


def write_page(result: BinaryResult | ClassesResult, file: IO[bytes]) -> None:
    if isinstance(result, BinaryResult):
        template, view = "orders.html", _two_classes(result)
    else:
        template, view = "topics.html", _several_classes(result)
    shared = {
        "result": result,
        "sections": sections(result),
        "note": wording.seed_note(result.seed),
    }
    file.write(_templates().get_template(template).render(**shared, **view).encode())


def as_fragment(result: Result) -> str:
    """Only the tables, for a notebook."""
    return (
        _templates()
        .get_template("tables.html")
        .render(
            sections=sections(result),
            warnings=getattr(result, "warnings", ()),
            note=wording.seed_note(getattr(result, "seed", None)),
        )
    )


def _two_classes(result: BinaryResult) -> dict[str, Any]:
    noun = wording.nouns(result)
    return {
        "headline": wording.headline(result),
        "verdict": wording.verdict(result),
        "noun": noun,
        "explored": result.setup.chosen_on,
        "decision": binary.decision(result),
        "calibration": binary.calibration(result),
        "guesses": _guesses(result) if result.seed is not None else [],
        "data": {
            "noun": noun._asdict(),
            "currency": result.settings.currency,
            "savings": [
                {"name": title, **asdict(result.savings[name])}
                for name, title in wording.BASELINES.items()
                if name in result.savings
            ],
            "calibration": [
                {"name": name, "bands": [asdict(band) for band in model.calibration if band.rows]}
                for name, model in result.models.items()
                if model.calibration
            ],
            "sweep": _sweep(result),
        },
    }


def _sweep(result: BinaryResult) -> dict[str, Any] | None:
    if not (choice := result.choice):
        return None
    axis, last = threshold_axis(result), choice.sweep[-1]
    points = [
        p
        for p in choice.sweep
        if p.counts.flagged or p.threshold in (last.threshold, choice.threshold, 0.5)
    ]
    return {
        "points": [
            {"at": at, "name": wording.threshold(at), "tp": c.tp, "fp": c.fp} for at, c in points
        ],
        "positives": last.counts.positives,
        "negatives": last.counts.rows - last.counts.positives,
        "chosen": choice.threshold,
        "capacity": result.settings.capacity,
        "probabilities": result.models[choice.model].calibration is not None,
        "rule": choice.rule and {"tp": choice.rule.tp, "fp": choice.rule.fp},
        "limits": axis.limits,
        "logarithmic": axis.logarithmic,
    }


def _guesses(result: BinaryResult) -> list[tuple[str, str]]:
    """The two questions that the post opens with, answered from this result."""
    counts = result.models["logistic"].at_half
    answers = [
        f"{name} gave its riskiest {top.rows:,} orders {top.predicted:.0%} on average, and "
        f"{top.actual:.0%} were cancelled"
        for name, model in result.models.items()
        for top in [band for band in model.calibration or () if band.rows][-1:]
    ]
    return [
        (
            f"A model is {counts.accuracy:.1%} accurate. How many of {counts.positives:,} "
            "cancellations does it catch?",
            f"{counts.tp or 'None'}. Cancellations are so rare that flagging nobody at all is "
            f"{1 - counts.positives / counts.rows:.1%} accurate.",
        ),
        (
            "Of 100 orders that are given a 20% risk, how many are cancelled?",
            f"About 20, but only if the model is calibrated. Here {'; '.join(answers)}.",
        ),
    ]


def _several_classes(result: ClassesResult) -> dict[str, Any]:
    in_grid = len(result.classes) <= MOST_IN_GRID
    pairs = result.confusion.most_confused(PAIRS_LISTED)
    return {
        "headline": classes.headline(result),
        "weakest": classes.weakest(result),
        "in_grid": in_grid,
        "pairs": pairs,
        "table": result.confusion.table.tolist(),
        "per_class": result.confusion.per_class,
        "data": {
            "classes": result.classes,
            "hasTexts": bool(result.examples),
            "examples": {
                f"{truth},{predicted}": [[row.score, _clipped(row.text or "")] for row in rows]
                for (truth, predicted), rows in result.examples.items()
                if in_grid or (truth, predicted) in pairs
            },
        },
    }


def _clipped(text: str) -> str:
    return text if len(text) <= LONGEST_REVIEW else text[:LONGEST_REVIEW] + "…"
