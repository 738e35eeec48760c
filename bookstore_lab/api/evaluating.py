"""`evaluate`, for a table or for plain arrays."""

import os
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from bookstore_lab.api.keywords import Names, with_helpful_errors
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.evaluate import run_evaluate
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source
from bookstore_lab.options import Capacity, Columns, Costs, Goal, ScoreColumns, SplitPlan, Study
from bookstore_lab.options.checks import as_text
from bookstore_lab.options.study import DRAWS
from bookstore_lab.results import BinaryResult, ClassesResult

Values = ArrayLike | None  # with a table, a column's name; with arrays, an array
Named: TypeAlias = ArrayLike | Mapping[str, ArrayLike] | pd.DataFrame | None


@with_helpful_errors
def evaluate(
    data: Source | ArrayLike,
    scores: Named = None,
    *,
    label: str | None = None,
    positive: object = None,
    score: Names = (),
    class_scores: Named = None,
    predicted: Values = None,
    lower_is_riskier: bool = False,
    customer: Values = None,
    no_customer: Names = (),
    allow_customer: Names = (),
    time: Values = None,
    outcome_time: Values = None,
    outcome_delay: float | None = None,
    text: Values = None,
    features: Names = (),
    categorical: Names = (),
    allow_leak: Names = (),
    rule: Values = None,
    false_alarm_cost: Values = None,
    miss_cost: Values = None,
    value: Values = None,
    action_cost: Values = None,
    success_rate: float | None = None,
    currency: str | None = None,
    threshold: float | None = None,
    capacity: float | str | None = None,
    min_precision: float | None = None,
    step: float | None = None,
    split: Values = None,
    split_by: str | None = None,
    draws: int | None = None,
    details: bool = False,
    encoding: str | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> BinaryResult | ClassesResult:
    """Judge any model: `evaluate(table, label="y", score="p")` or `evaluate(labels, scores)`.

    With arrays, `scores` is one array or a mapping of model names to arrays, and `class_scores` is
    a mapping of class names to arrays. Every option that names a column takes an array instead,
    and `rule` says for each row whether the rule flags it. docs/commands.md explains the options.

    >>> evaluate([1, 0, 1, 0], [0.9, 0.2, 0.3, 0.4]).models["score"].roc_auc
    0.75
    """
    is_table = isinstance(data, str | os.PathLike | pd.DataFrame)
    if is_table and scores is not None:
        raise InputError("A table brings its own scores.", "Name the column with score=.")
    if not is_table and (label or len(score)):
        raise InputError(
            "label= and score= name columns.", "With arrays, call evaluate(labels, scores)."
        )
    arrays = _Arrays(is_table)
    columns = Columns(
        label=label if is_table else arrays.add("label", data),
        positive=as_text("positive", positive),
        customer=arrays.add("customer", customer),
        no_customer=no_customer,
        allow_customer=allow_customer,
        time=arrays.add("time", time),
        outcome_time=arrays.add("outcome_time", outcome_time),
        outcome_delay=outcome_delay,
        features=features,
        categorical=categorical,
        allow_leak=allow_leak,
        text=arrays.add("text", text),
    )
    costs = Costs(
        arrays.add_amount("false_alarm_cost", false_alarm_cost),
        arrays.add_amount("miss_cost", miss_cost),
        arrays.add_amount("value", value),
        arrays.add_amount("action_cost", action_cost),
        success_rate,
        currency,
    )
    conditions = arrays.add("rule", rule)
    conditions = "rule=true" if conditions is not None and not is_table else conditions
    study = Study(
        columns,
        SplitPlan(arrays.add("split", split), split_by),
        Goal(costs, conditions, threshold, Capacity.parse(capacity), step, min_precision),
        FileFormat(encoding, date_format, decimal, sheet),
        DRAWS if draws is None else draws,
        details=details,
    )
    named = ScoreColumns(
        predicted=arrays.add("predicted", predicted),
        score=score if is_table else arrays.add_each(scores),
        class_scores=arrays.add_each(class_scores),
        lower_is_riskier=lower_is_riskier,
    )
    return run_evaluate(data if is_table else arrays.frame(), study, named)


class _Arrays:
    """Collects arrays as the columns of a frame, and answers with their names.

    If the caller gave a table, the options are names already, and come back unchanged.
    """

    def __init__(self, is_table: bool) -> None:
        self._is_table = is_table
        self._columns: dict[str, Any] = {}

    def add(self, name: str, values: Any) -> Any:
        if self._is_table or values is None:
            return values
        if name in self._columns:
            raise InputError(f"The name {name!r} is taken.", "Rename that score.")
        self._columns[name] = values
        return name

    def add_amount(self, name: str, values: Any) -> Any:
        return self.add(name, values) if np.ndim(values) else values

    def add_each(self, given: Any) -> Any:
        if self._is_table or given is None:
            return given
        named = given if isinstance(given, Mapping | pd.DataFrame) else {"score": given}
        return [self.add(str(name), named[name]) for name in named]

    def frame(self) -> pd.DataFrame:
        shapes = {np.shape(values) for values in self._columns.values()}
        if len(shapes) > 1 or len(min(shapes)) != 1:
            raise InputError(
                f"The arrays have shapes {sorted(shapes)}.",
                "Give one value a row in each, such as predict_proba(X)[:, 1].",
            )
        # By position, because pandas would otherwise match rows by their index.
        series = {n: pd.Series(v).reset_index(drop=True) for n, v in self._columns.items()}
        return pd.DataFrame(series)
