"""`cancel` on your own columns: the lab's steps, but with every row put to work."""

from dataclasses import replace

import numpy as np

from bookstore_lab import progress
from bookstore_lab.data import split_plan
from bookstore_lab.data.orders import Orders
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.decisions.choosing import Chooser, Method
from bookstore_lab.errors import InputError
from bookstore_lab.experiments import order_steps as steps
from bookstore_lab.models.ensembles import Folds
from bookstore_lab.models.explaining import permutation_importance
from bookstore_lab.models.fitting import Fitted, fit_tuned, fit_with_folds
from bookstore_lab.models.user_models import Candidate
from bookstore_lab.options import Study
from bookstore_lab.results import BinaryResult

FOLDS = 4
# With this many rows and positives in one held-out part, further folds would buy nothing.
ENOUGH_ROWS, ENOUGH_POSITIVES = 50_000, 1_000
IMPORTANCE_ROWS = 2_000  # of each class


def run_on_own_columns(
    orders: Orders, study: Study, own_models: dict[str, Candidate] | None, seed: int | None
) -> BinaryResult:
    pool, test = orders.part(TRAIN, VALIDATION), orders.part(TEST)
    warnings = steps.check(orders, study, train=pool, test=test)

    def fit(rows: Rows, folds: Folds | None = None) -> dict[str, Fitted]:
        folds = folds or make_folds(rows, by_time=orders.split.cut is not None)
        given = orders.features(rows), rows.labels, orders.kinds, folds
        return fit_tuned(*given) if own_models is None else fit_with_folds(own_models, *given)

    folds = make_folds(pool, by_time=orders.split.cut is not None)
    fitted = fit(pool, folds)

    # The blend is calibrated by its weights. Other models are calibrated on their scores here.
    deciding = fitted if own_models else {"blend": fitted["blend"]}
    held_out = pool.take(np.concatenate([rows for _, rows in folds]))
    scores = {name: np.asarray(model.out_of_fold) for name, model in deciding.items()}
    method = Method.CALIBRATE if own_models else Method.TRUST
    chooser = Chooser(held_out.with_scores(scores), study.goal, method)

    setup = steps.describe(orders, study, "out of fold")
    result = steps.judge_on_test(orders, study, setup, fit, fitted, chooser, warnings, seed)
    progress.report("Measuring which features matter")
    of_each_class = [np.flatnonzero(test.labels == c)[:IMPORTANCE_ROWS] for c in (True, False)]
    sample = test.take(np.concatenate(of_each_class))
    scorer = fitted[result.leader].scorer
    return replace(result, importance=permutation_importance(scorer, sample.columns, sample.labels))


def make_folds(rows: Rows, by_time: bool) -> Folds:
    """Whole periods if the test is the future, since that is the harder task; else whole groups."""
    rarer = int(np.bincount(rows.labels, minlength=2).min())
    count = min(len(rows) // ENOUGH_ROWS, max(rarer // ENOUGH_POSITIVES, len(rows) // 250_000), 20)
    count, wanted = (count, [count - 1]) if count >= FOLDS else (FOLDS, list(range(FOLDS)))

    def folds_of(fold_of: np.ndarray) -> Folds | None:
        folds = [(np.flatnonzero(fold_of != k), np.flatnonzero(fold_of == k)) for k in wanted]
        parts = [train for train, _ in folds] + [np.concatenate([held for _, held in folds])]
        mixed = all(0 < rows.labels[part].sum() < len(part) for part in parts)
        return (
            folds if mixed and all(len(held) and len(train) >= 8 for train, held in folds) else None
        )

    folds = None
    if by_time and rows.times is not None:
        folds = folds_of(split_plan.time_blocks(rows.times, count))
    shuffled = np.random.default_rng(0).integers(2**63, size=len(rows), dtype=np.uint64)
    if folds := folds or folds_of(split_plan.deal_folds(rows.groups, rows.labels, shuffled, count)):
        return folds
    raise InputError(
        f"The train split has {rows.labels.sum():,} positives in {len(rows):,} rows, from too few "
        "customers to cross-validate.",
        "Use more rows.",
    )
