"""Apply a topic model to new texts, and say whether they look like those it was judged on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data.features import read_features_as
from bookstore_lab.data.texts import read_texts
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import NO_CLASS, Column
from bookstore_lab.files.values import read_categories
from bookstore_lab.files.writing import Annotated
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.models.text.frozen import FrozenTopics
from bookstore_lab.models.text.saving import TopicModel
from bookstore_lab.options import Columns
from bookstore_lab.results.classes import ClassShare, TopicPredictions
from bookstore_lab.words import fold, match_names

UNCLASSIFIED = -1


def predict_topics(
    model: TopicModel,
    source: Source,
    columns: Columns,
    file_format: FileFormat,
    embeddings: str | None = None,
) -> TopicPredictions:
    """`embeddings` says where the model's encoder is, if it has moved."""
    scorer = _with_encoder_at(model, embeddings).scorer
    table = read_table(source, [str(columns.text), *scorer.schema.kinds], file_format)
    texts, inputs = (
        read_texts(table[str(columns.text)]),
        read_features_as(table, scorer.schema.kinds),
    )
    inputs.insert(0, model.columns.text, pd.Series(texts.raw, dtype=object))
    progress.report("Scoring")
    probabilities, has_known_term = scorer.score(inputs)
    classified = texts.usable & has_known_term
    best = np.where(classified, probabilities.argmax(axis=1), UNCLASSIFIED)
    added = _columns_to_add(model, probabilities, best)

    shares = _class_shares(model, best[classified], texts.wording[classified])
    warnings = scorer.schema.warnings(inputs)
    unclassified = {"no usable word": ~texts.usable, "no known term": texts.usable & ~classified}
    for reason, rows in unclassified.items():
        warnings += [f"Reviews with {reason}, left unclassified: {rows.sum():,}."] * int(rows.any())
    if scorer.encoder and (odd := scorer.encoder.load().cannot_read(texts.raw[classified]).sum()):
        warnings.append(f"Reviews in a script that the encoder does not know: {odd:,}.")
    if moved := [quoted(share.name) for share in shares if share.moved]:
        warnings.append(f"The share predicted has moved by more than noise for {listing(moved)}.")

    right = np.full(len(table), np.nan)
    if columns.label in table:
        right = _agreement(table[str(columns.label)], model.classes, best)
    needs_review = added["needs_review"].to_numpy() if model.routing else None
    return TopicPredictions(
        Annotated(table, added),
        (*table.warnings, *warnings),
        model,
        shares,
        _mean(right),
        None if needs_review is None else int(needs_review.sum()),
        None if needs_review is None else _mean(right[~needs_review]),
    )


def _with_encoder_at(model: TopicModel, embeddings: str | None) -> TopicModel:
    scorer = model.scorer
    if not embeddings:
        return model
    if not (isinstance(scorer, FrozenTopics) and scorer.encoder):
        raise InputError("This model has no saved sentence encoder.", "Leave out --embeddings.")
    return replace(model, scorer=replace(scorer, encoder=replace(scorer.encoder, name=embeddings)))


def _columns_to_add(model: TopicModel, probabilities: np.ndarray, best: np.ndarray) -> pd.DataFrame:
    classified = best != UNCLASSIFIED
    score = np.where(classified, probabilities.max(axis=1), np.nan)
    added = pd.DataFrame(
        {"predicted": pd.Categorical.from_codes(best, model.classes), "probability": score}
    )
    if model.routing:
        threshold = np.inf if model.routing.threshold is None else model.routing.threshold
        others = probabilities.copy()
        others[np.arange(len(best)), best] = -1
        second = np.where(classified, others.argmax(axis=1), UNCLASSIFIED)
        added["needs_review"] = ~(score >= threshold)
        added["runner_up"] = pd.Categorical.from_codes(second, model.classes)
    return added


def _agreement(column: Column, classes: list[str], best: np.ndarray) -> np.ndarray:
    """1 where the prediction is the label and 0 where it is not; NaN where either is missing."""
    labels = read_categories(column)
    names = list(labels.categories)
    is_missing = np.isin([fold(name) for name in names], NO_CLASS)[labels.codes]
    agrees = np.array(match_names(names, classes))[labels.codes] == best
    return np.where(is_missing | (best == UNCLASSIFIED), np.nan, agrees)


def _mean(right: np.ndarray) -> float | None:
    return None if np.isnan(right).all() else float(np.nanmean(right))


def _class_shares(model: TopicModel, best: np.ndarray, texts: np.ndarray) -> tuple[ClassShare, ...]:
    shares = []
    for position, name in enumerate(model.classes if len(best) else ()):
        rate, expected = Rate.of(best == position, texts), model.expected[position]
        moved = rate.differs_from(expected, len(model.classes))
        rows = int((best == position).sum())
        shares.append(ClassShare(name, rows, rate.share, expected.share, moved))
    return tuple(shares)
