"""Apply a saved model to new rows, and say whether they look like the rows it was judged on."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data.earlier_orders import count_with_earlier, refuse_gaps
from bookstore_lab.data.new_rows import NewOrders, OrderLog, read_new_orders
from bookstore_lab.decisions.capacity import Queue, tie_warnings
from bookstore_lab.errors import InputError
from bookstore_lab.experiments.drift import drift_by_period, drift_warnings, without_recent
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.times import on_the_clock
from bookstore_lab.files.writing import Annotated
from bookstore_lab.models.explaining import reasons
from bookstore_lab.models.order_model import OrderModel
from bookstore_lab.options import Capacity, Columns, Costs
from bookstore_lab.options.presets import laid_over
from bookstore_lab.results import OrderPredictions, Predictions

if TYPE_CHECKING:
    from bookstore_lab.models.text.saving import TopicModel


@dataclass(frozen=True)
class Request:
    """The options of `predict`. `columns` renames those that the model remembers."""

    columns: Columns = field(default_factory=Columns)
    file_format: FileFormat = field(default_factory=FileFormat)
    history: Source | None = None
    capacity: Capacity | None = None
    reasons: bool = False
    allow_gap: bool = False
    embeddings: str | None = None  # where a topic model's encoder is, if it has moved


def run_predict(model: "OrderModel | TopicModel", source: Source, request: Request) -> Predictions:
    columns = laid_over(request.columns, model.columns)
    if request.columns.positive is not None:  # The other value may be spelled differently too.
        columns = replace(columns, negative=None)
    file_format = laid_over(request.file_format, model.spelling)
    if isinstance(model, OrderModel):
        if request.embeddings:
            raise InputError("--embeddings applies only to a topic model.", "Leave it out.")
        return _orders(model, source, replace(request, columns=columns, file_format=file_format))

    from bookstore_lab.experiments.predict_topics import predict_topics

    given = {"--history": request.history is not None, "--capacity": request.capacity}
    for name, is_given in (given | {"--reasons": request.reasons}).items():
        if is_given:
            raise InputError(f"{name} does not apply to a topic model.", "Leave it out.")
    return predict_topics(model, source, columns, file_format, request.embeddings)


def _orders(model: OrderModel, source: Source, request: Request) -> OrderPredictions:
    policy = replace(model.policy, capacity=request.capacity or model.policy.capacity)
    new, earlier = _read(model, source, request, policy.capacity)
    rows, table = new.columns, new.log.table
    progress.report("Scoring")
    scores = model.scorer.predict_proba(rows)
    wishes = policy.wishes(scores, rows)
    flagged, warnings = wishes.wanted, model.scorer.schema.warnings(rows)
    times = new.log.times
    if policy.capacity and policy.capacity.period and times is not None:
        times = on_the_clock(table[str(request.columns.time)], times)
        if request.capacity is None:
            policy = replace(policy, capacity=_for_part_of_a_week(policy.capacity, times, warnings))
    if policy.capacity:
        queue = Queue(wishes.wanted, wishes.priority, policy.capacity, times)
        flagged = queue.served(round_up=True)
        warnings += tie_warnings(queue.unused_by_ties(round_up=True), policy.capacity)

    added = rows[model.counted].astype(
        {n: bool if n == "IsFirstOrder" else int for n in model.counted}
    )
    added = added.assign(probability=wishes.probability, flagged=flagged)
    gains = wishes.expected_gain if policy.capacity or policy.costs.columns else None
    if gains is not None:
        added["expected_gain"] = gains
    if policy.capacity or policy.costs.columns:
        everybody = np.ones(len(rows), bool)
        added["rank"] = (
            Queue(everybody, wishes.priority, policy.capacity, times).ranks().astype(int)
        )
    if request.reasons:
        added["reasons"] = _reasons(model, rows, flagged, policy.costs)

    labels, too_recent = without_recent(new.log, earlier, model.wait_days)
    periods = drift_by_period(model.expected, new, flagged, labels, held=bool(policy.capacity))
    warnings = [*table.warnings, *(earlier.table.warnings if earlier else ()), *warnings]
    return OrderPredictions(
        Annotated(table, added),
        tuple(dict.fromkeys(warnings + drift_warnings(model.expected, periods))),
        replace(model, policy=policy),
        policy.threshold_that_gives(flagged, scores) if wishes.probability is scores else None,
        periods,
        None if gains is None else float(gains[flagged].sum()),
        str(earlier.times.max().astype("M8[m]")) if earlier and earlier.times is not None else None,
        too_recent,
    )


def _for_part_of_a_week(capacity: Capacity, times: np.ndarray, warnings: list[str]) -> Capacity:
    """A list that is made every day must not spend the whole week's capacity each time."""
    days = int(np.ptp(times.astype("datetime64[D]")).astype(int)) + 1
    if capacity.period != "week" or days > 3:
        return capacity
    share = Capacity(max(1, int(capacity.amount * days / 7)), "week")
    warnings.append(
        f"These rows cover {days} of the week's 7 days, so they get {share.amount} of its "
        f"{capacity.amount} places. Give --capacity to use another number."
    )
    return share


def _read(
    model: OrderModel, source: Source, request: Request, capacity: Capacity | None
) -> tuple[NewOrders, OrderLog | None]:
    columns, features = request.columns, model.scorer.schema.features
    keys = [str(columns.customer), str(columns.time)] if model.counted else []
    if capacity and capacity.period:
        if not columns.time:
            raise InputError(f"A capacity of {capacity} needs each row's time.", "Give --time.")
        keys.append(columns.time)
    # A feature that was empty in training is not even read, whatever it holds now.
    kinds = {f.name: f.kind for f in features if not f.is_empty and f.name not in model.counted}
    table = read_table(source, [*kinds, *keys, *model.policy.costs.columns], request.file_format)
    new = read_new_orders(table, columns, kinds, model.policy.costs)
    rows, earlier = new.columns.assign(**{f.name: np.nan for f in features if f.is_empty}), None

    if model.counted and model.timeline:
        if request.history is not None:
            history = read_table(request.history, keys, request.file_format)
            earlier = OrderLog.read(history, columns, "PreviousCancellations" in model.counted)
        if not request.allow_gap:
            table.warnings.extend(refuse_gaps(new.log, earlier, model.timeline))
        rows = rows.assign(**count_with_earlier(new, earlier, columns, model.counted))
    elif request.history is not None:
        table.warnings.append("This model counts no history features, so --history was not read.")
    return replace(new, columns=rows), earlier


def _reasons(
    model: OrderModel, rows: pd.DataFrame, flagged: np.ndarray, costs: Costs
) -> np.ndarray:
    texts, listed = np.full(len(rows), "", dtype=object), rows[flagged]
    otherwise = np.full(len(listed), "a typical risk is already worth acting on", dtype=object)
    if isinstance(stake := costs.value or costs.miss_cost, str):
        otherwise[:] = [f"{stake} is {amount:.12g}" for amount in listed[stake].tolist()]
    if flagged.any():
        texts[flagged] = reasons(model.scorer, listed, otherwise)
    return texts
