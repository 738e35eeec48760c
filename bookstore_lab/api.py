"""The commands as functions, for notebooks. Keyword options are those of the command line."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bookstore_lab.files.reading import Source
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.evaluate import run_evaluate
from bookstore_lab.experiments.predict import run_predict
from bookstore_lab.models.saved import OrderModel, TopicModel, read_model, write_model
from bookstore_lab.render.as_json import to_dict
from bookstore_lab.files.outputs import write_all
from bookstore_lab.render.page import as_fragment, write_page
from bookstore_lab.render.tables import joined_frame
from bookstore_lab.render.terminal import with_warnings
from bookstore_lab.results import (
    BinaryResult,
    ClassesResult,
    Predictions,
    Replication,
    Result,
    Suspects,
)
from bookstore_lab.settings import Settings, nothing_to_save, order_settings, review_settings

__all__ = [
    "cancel",
    "evaluate",
    "predict",
    "replicate",
    "save",
    "to_dict",
    "to_frame",
    "to_html",
    "topics",
]

Result.views.update(text=with_warnings, html=as_fragment)


def cancel(orders: Source | None = None, **options: Any) -> BinaryResult:
    """The order experiment, on a frame, a file or, by default, generated orders."""
    from bookstore_lab.experiments.cancel import run_cancel  # slow to import, like those below

    return _read_from(orders, run_cancel(orders, order_settings(options, orders is None)))


def topics(reviews: Source | None = None, suspects: bool = False, **options: Any) -> ClassesResult:
    """The review experiment. With `suspects`, also the labels most likely to be wrong."""
    from bookstore_lab.experiments.topics import run_topics

    return _read_from(reviews, run_topics(reviews, review_settings(options), suspects))


def replicate(seeds: int = 200, jobs: int | None = None) -> Replication:
    """Both experiments on fresh seeds, beside the post's figures."""
    from bookstore_lab.teaching.replicate import run_replicate

    return run_replicate(seeds, jobs)


def evaluate(
    data: Source | ArrayLike,
    scores: ArrayLike | Mapping[str, ArrayLike] | pd.DataFrame | None = None,
    **options: Any,
) -> BinaryResult | ClassesResult:
    """Judge any model: `evaluate(frame, label="y", score="p")` or `evaluate(labels, scores)`.

    With arrays, `scores` is one array or a mapping of model names to arrays. `class_scores` is
    a mapping of class names to arrays; `predicted`, `customer`, `time`, `split` and `text` are
    arrays too, and `rule` says for each row whether the rule flags it.
    """
    if isinstance(data, str | os.PathLike | pd.DataFrame):
        if scores is not None:
            raise InputError("A table brings its own scores.", "Name the column with score=.")
        return _read_from(data, run_evaluate(data, Settings().changed(**options)))

    columns = {"label": data}
    for role in ("predicted", "customer", "time", "split", "text", "rule"):
        if options.get(role) is not None:
            columns[role], options[role] = options[role], "rule=true" if role == "rule" else role
    for role, given in [("score", scores), ("class_scores", options.get("class_scores"))]:
        if given is not None:
            named: Any = given if isinstance(given, Mapping | pd.DataFrame) else {"score": given}
            options[role] = [str(name) for name in named]
            if clash := columns.keys() & options[role]:
                raise InputError(f"The name {clash.pop()!r} is taken.", "Rename that score.")
            columns |= {str(name): named[name] for name in named}
    if len(shapes := {np.shape(values) for values in columns.values()}) > 1 or np.ndim(data) != 1:
        raise InputError(
            f"The arrays have shapes {sorted(shapes)}.",
            "Give one value a row in each, such as predict_proba(X)[:, 1].",
        )
    # By position: pandas would otherwise match rows by their index.
    frame = pd.DataFrame({n: pd.Series(v).reset_index(drop=True) for n, v in columns.items()})
    return run_evaluate(frame, Settings(label="label").changed(**options))


def predict(
    model: str | os.PathLike[str] | BinaryResult | ClassesResult,
    rows: Source,
    history: Source | None = None,
    **options: Any,
) -> Predictions:
    """Apply a saved model, or the one in a result, to new rows. `to_frame` gives the rows."""
    fitted = _model_of(model) if isinstance(model, Result) else read_model(model)
    return run_predict(fitted, rows, history, options)


def save(result: BinaryResult | ClassesResult, path: str | os.PathLike[str]) -> None:
    """Write the result's model, as `--save` does."""
    write_all([(Path(path), partial(write_model, _model_of(result)))], _inputs(result))


def to_html(result: BinaryResult | ClassesResult, path: str | os.PathLike[str]) -> None:
    """Write the interactive page, as `--html` does."""
    write_all([(Path(path), partial(write_page, result))], _inputs(result))


def to_frame(found: Predictions | Suspects) -> pd.DataFrame:
    """The input's rows, with the predictions or the suggested topics beside them."""
    return joined_frame(found.rows)


def _model_of(result: BinaryResult | ClassesResult) -> OrderModel | TopicModel:
    if result.model is None:
        raise nothing_to_save()
    return result.model


def _read_from(source: Source | None, result: Any) -> Any:
    """The result remembers its file, so that saving can never overwrite it."""
    is_path = isinstance(source, str | os.PathLike)
    return replace(result, source=Path(str(source)).absolute()) if is_path else result


def _inputs(result: BinaryResult | ClassesResult) -> list[Path]:
    return [result.source] if result.source else []
