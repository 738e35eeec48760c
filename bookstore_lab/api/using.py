"""Using a result: on new rows, as a model file, as a page or as a frame."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from bookstore_lab.api.keywords import Names, with_helpful_errors
from bookstore_lab.errors import nothing_to_save
from bookstore_lab.experiments.predict import Request, run_predict
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.outputs import write_all
from bookstore_lab.files.reading import Source
from bookstore_lab.files.writing import joined_frame
from bookstore_lab.models.model_file import read_model, write_model
from bookstore_lab.options import Capacity, Columns
from bookstore_lab.options.checks import as_text
from bookstore_lab.results import BinaryResult, ClassesResult, Predictions
from bookstore_lab.results.classes import Suspects


@with_helpful_errors
def predict(
    model: str | os.PathLike[str] | BinaryResult | ClassesResult,
    rows: Source,
    history: Source | None = None,
    *,
    reasons: bool = False,
    capacity: float | str | None = None,
    allow_gap: bool = False,
    embeddings: str | os.PathLike[str] | None = None,
    label: str | None = None,
    positive: object = None,
    customer: str | None = None,
    no_customer: Names = (),
    time: str | None = None,
    outcome_time: str | None = None,
    outcome_delay: float | None = None,
    text: str | None = None,
    encoding: str | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Predictions:
    """Apply a saved model, or the one in a result, to new rows. `to_frame` gives the rows.

    `history` holds the earlier orders, if the model counts them. The model remembers its columns,
    so name one only if these rows call it something else.

    >>> import bookstore_lab as lab
    >>> from data_gen import generate_orders
    >>> orders = generate_orders(seed=1).rows
    >>> new = predict(lab.cancel(orders, draws=0), orders[-100:], history=orders)
    >>> list(to_frame(new))[-2:]
    ['probability', 'flagged']
    """
    columns = Columns(
        label=label,
        positive=as_text("positive", positive),
        customer=customer,
        no_customer=no_customer,
        time=time,
        outcome_time=outcome_time,
        outcome_delay=outcome_delay,
        text=text,
    )
    file_format = FileFormat(encoding, date_format, decimal, sheet)
    limit, encoder = Capacity.parse(capacity), as_text("embeddings", embeddings)
    request = Request(columns, file_format, history, limit, reasons, allow_gap, encoder)
    is_result = isinstance(model, BinaryResult | ClassesResult)
    return run_predict(_model_of(model) if is_result else read_model(str(model)), rows, request)


def save(result: BinaryResult | ClassesResult, path: str | os.PathLike[str]) -> None:
    """Write the result's model, as `--save` does."""
    write_all([(Path(path), partial(write_model, _model_of(result)))], _inputs(result))


def to_html(result: BinaryResult | ClassesResult, path: str | os.PathLike[str]) -> None:
    """Write the interactive page, as `--html` does."""
    from bookstore_lab.render.page import write_page

    write_all([(Path(path), partial(write_page, result))], _inputs(result))


def to_frame(found: Predictions | Suspects) -> pd.DataFrame:
    """The input's rows, with the predictions or the suggested topics beside them."""
    return joined_frame(found.rows)


def _model_of(result: Any) -> Any:
    if result.model is None:
        raise nothing_to_save()
    return result.model


def _inputs(result: BinaryResult | ClassesResult) -> list[Path]:
    return [result.source] if result.source else []
