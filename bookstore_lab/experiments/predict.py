"""Apply a saved model to new rows, and say whether they look like the rows it was judged on."""

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.files.values import read_categories, read_feature
from bookstore_lab.data.new_rows import NewOrders, load_new_orders
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.data.reviews import read_words
from bookstore_lab.files.table import NO_CLASS
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.models.saved import OrderModel, TopicModel
from bookstore_lab.results import Annotated, ClassShare, Period, Predictions
from bookstore_lab.settings import HISTORY_FEATURES, Settings
from bookstore_lab.words import fold


def run_predict(
    model: OrderModel | TopicModel, source: Source, history: Source | None, options: dict
) -> Predictions:
    """`options` may respell the file, or rename the columns that the model remembers."""
    settings = Settings().changed(**model.roles).changed(**options)
    if isinstance(model, TopicModel):
        if history is not None:
            raise InputError("A topic model uses no history.", "Leave out --history.")
        return _reviews(model, source, settings)

    encoding = model.scorer.encoding
    new = load_new_orders(source, history, settings, encoding.kinds, model.first_time)
    progress.report("Scoring")
    probability = model.scorer.score(new.features)
    flagged = probability >= model.threshold
    built = [name for name in new.features if name in HISTORY_FEATURES]
    added = new.features[built].astype({n: bool if n == "IsFirstOrder" else int for n in built})
    periods = _periods(model, new, flagged)
    return Predictions(
        model,
        Annotated(new.table, added.assign(probability=probability, flagged=flagged)),
        (*new.warnings, *encoding.warnings(new.features), *_drift_warnings(model, periods)),
        periods=periods,
    )


def _periods(model: OrderModel, new: NewOrders, flagged: np.ndarray) -> tuple[Period, ...]:
    groups = {"all": np.arange(len(flagged))}
    if new.times is not None:
        months = pd.Series(new.times.astype("datetime64[M]").view(np.int64))
        by_month = sorted(months.groupby(months).indices.items())
        groups |= {str(np.datetime64(int(month), "M")): rows for month, rows in by_month}
    periods = []
    for name, rows in groups.items():
        rates = {"flagged": Rate.of(flagged[rows], new.customers[rows])}
        if len(known := rows[~np.isnan(new.outcomes[rows])]):
            rates["actual"] = Rate.of(new.outcomes[known], new.customers[known])
        moved = tuple(
            kind
            for kind, rate in rates.items()
            if rate.differs_from(Rate(**model.expected[kind]), 2 * len(groups))
        )
        actual = rates["actual"].share if "actual" in rates else None
        periods.append(Period(name, len(rows), rates["flagged"].share, actual, moved))
    return tuple(periods)


def _drift_warnings(model: OrderModel, periods: tuple[Period, ...]) -> list[str]:
    warnings = []
    for kind, words in [("flagged", "share flagged"), ("actual", "actual rate")]:
        if moved := [f"{p.name} ({getattr(p, kind):.1%})" for p in periods if kind in p.moved]:
            warnings.append(
                f"The {words} has moved from the expected {model.expected[kind]['share']:.1%} by "
                f"more than chance in: {listing(moved)}. Look for the cause, and refit if it lasts."
            )
    return warnings


def _reviews(model: TopicModel, source: Source, settings: Settings) -> Predictions:
    kinds = model.scorer.encoding.kinds
    table = read_table(source, [str(settings.text), *kinds], settings)
    words = read_words(table[str(settings.text)])
    features = pd.DataFrame(
        {n: read_feature(table[n], kind) for n, kind in kinds.items()}, words.index
    )
    progress.report("Scoring")
    probabilities = model.scorer.score(words, features)
    usable = (words != "").to_numpy()
    best = np.where(usable, probabilities.argmax(axis=1), -1)
    added = {
        "predicted": pd.Categorical.from_codes(best, model.classes),
        "probability": np.where(usable, probabilities.max(axis=1), np.nan),
    }

    warnings = model.scorer.encoding.warnings(features)
    if not usable.all():
        warnings.append(f"Reviews with no usable word, left unclassified: {(~usable).sum():,}.")
    shares = _class_shares(model, best[usable], pd.factorize(words[usable])[0])
    if moved := [quoted(share.name) for share in shares if share.moved]:
        warnings.append(f"The share predicted has moved by more than chance for {listing(moved)}.")
    accuracy = None
    if settings.label in table:
        labels = read_categories(table[str(settings.label)])
        keys = np.array([fold(name) for name in labels.categories])[labels.codes]
        if (judged := usable & ~np.isin(keys, NO_CLASS)).any():
            guessed = np.array([fold(name) for name in model.classes])[best]
            accuracy = float(np.mean((guessed == keys)[judged]))
    rows = Annotated(table, pd.DataFrame(added))
    return Predictions(model, rows, tuple(warnings), shares=shares, accuracy=accuracy)


def _class_shares(model: TopicModel, best: np.ndarray, texts: np.ndarray) -> tuple[ClassShare, ...]:
    shares = []
    for position, name in enumerate(model.classes if len(best) else ()):
        rate, expected = Rate.of(best == position, texts), Rate(**model.expected[position])
        moved = rate.differs_from(expected, len(model.classes))
        shares.append(
            ClassShare(name, int((best == position).sum()), rate.share, expected.share, moved)
        )
    return tuple(shares)
