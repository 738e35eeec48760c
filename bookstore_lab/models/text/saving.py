"""All that `predict` needs for reviews, and its form in the model file."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

import numpy as np

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.models.order_model import Parts, feature_of_version_1, recalled, remembered
from bookstore_lab.models.schema import Feature, Schema
from bookstore_lab.models.text.encoder import EncoderIdentity
from bookstore_lab.models.text.frozen import FrozenTopics
from bookstore_lab.models.text.terms import Analyzer, Tfidf
from bookstore_lab.options import Columns

if TYPE_CHECKING:
    from bookstore_lab.models.text.freezing import UnfrozenTopics


@dataclass(frozen=True)
class Promise:
    """What --min-precision settled."""

    min_precision: float
    threshold: float | None  # None if no threshold could promise it, so every row needs review
    share: float  # of the test rows that were answered


@dataclass(frozen=True)
class TopicModel:
    scorer: "FrozenTopics | UnfrozenTopics"
    classes: list[str]
    columns: Columns
    spelling: FileFormat
    expected: list[Rate]  # how often each class was predicted for the test rows
    routing: Promise | None = None


def to_parts(model: TopicModel) -> Parts:
    scorer = model.scorer
    if not isinstance(scorer, FrozenTopics):
        raise InputError(
            f"The topic model cannot be saved, because {scorer.reason}.",
            "A file can hold logistic regression or MultinomialNB behind TfidfVectorizers of "
            "words or char_wb. To use this one, pass the result itself to predict().",
        )
    return {
        "kind": "topics",
        "roles": remembered(model.columns, model.spelling, ["label", "text"]),
        "classes": model.classes,
        "vectorizers": [vars(v) | {"analyzer": asdict(v.analyzer)} for v in scorer.vectorizers],
        "encoder": scorer.encoder and asdict(scorer.encoder),
        "features": [asdict(feature) for feature in scorer.schema.features],
        "scaling": scorer.scaling,
        "weights": scorer.weights,
        "intercepts": scorer.intercepts,
        "routing": model.routing and asdict(model.routing),
        "expected": [asdict(rate) for rate in model.expected],
    }


def from_parts(parts: Parts) -> TopicModel:
    if parts["version"] == 1:
        parts = _upgraded(parts)
    scorer = FrozenTopics(
        [Tfidf(**v | {"analyzer": Analyzer(**v["analyzer"])}) for v in parts["vectorizers"]],
        parts["encoder"] and EncoderIdentity(**parts["encoder"]),
        Schema([Feature(**feature) for feature in parts["features"]]),
        parts["scaling"],
        parts["weights"],
        parts["intercepts"],
    )
    classes, expected = parts["classes"], [Rate(**rate) for rate in parts["expected"]]
    _check(scorer, len(classes), len(expected))
    routing = parts["routing"] and Promise(**parts["routing"])
    return TopicModel(scorer, classes, *recalled(parts["roles"]), expected, routing)


def _check(scorer: FrozenTopics, classes: int, rates: int) -> None:
    """Damage must show now, and not halfway through a user's file."""
    numbers = {f.name for f in scorer.schema.features if not (f.is_category or f.is_empty)}
    if not (
        scorer.weights.shape == (scorer.width, classes)
        and scorer.intercepts.shape == (classes,) == (rates,)
        and all(v.idf.shape == (len(v.terms),) for v in scorer.vectorizers)
        and numbers == set(scorer.scaling)
        and np.isfinite(scorer.weights).all()
    ):
        raise ValueError("the parts do not fit each other")
    for vectorizer in scorer.vectorizers:
        vectorizer.transform(["a text"])


def _upgraded(old: Parts) -> Parts:
    """Version 1 had two fixed vectorizers, each scaled to length 1 / sqrt(2)."""
    analyzers = Analyzer("words", "phrases", 1, 2), Analyzer("words", "pieces", 3, 4)
    idfs = np.split(old["idf"], [len(old["phrases"])])
    encoding, terms, weights = old["encoding"], len(old["idf"]), old["weights"].astype(float)
    weights[:terms] /= np.sqrt(2)
    if encoding and all(column.get("levels") == [] for column in encoding):
        weights = weights[:-1]  # Features with no column at all were given an empty one.
    return old | {
        "vectorizers": [
            {"analyzer": asdict(a), "terms": old[a.kind], "idf": idf, "sublinear": True}
            for a, idf in zip(analyzers, idfs, strict=True)
        ],
        "encoder": None,
        "features": [asdict(feature_of_version_1(column)) for column in encoding],
        "scaling": {c["name"]: [c["mean"], c["scale"]] for c in encoding if "mean" in c},
        "weights": weights,
        "routing": None,
    }
