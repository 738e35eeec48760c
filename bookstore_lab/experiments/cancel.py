"""Which orders will be cancelled, and does flagging them pay? Read this beside the post."""

from collections.abc import Mapping
from typing import Any

from bookstore_lab.data.orders import load_orders
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.decisions.choosing import Chooser, Method
from bookstore_lab.experiments import order_steps as steps
from bookstore_lab.experiments.own_orders import run_on_own_columns
from bookstore_lab.files.reading import Source
from bookstore_lab.models.fitting import fit_candidates
from bookstore_lab.models.pipelines import logistic_pipeline, trees_pipeline
from bookstore_lab.models.user_models import Candidate, candidates
from bookstore_lab.options import Study
from bookstore_lab.results import BinaryResult
from data_gen import generate_orders


def run_cancel(
    source: Source | None, study: Study, models: Mapping[str, Any] | None = None
) -> BinaryResult:
    # 1. The orders, each with its customer's past (data/history.py), and split by customer
    #    (data/splits.py).
    study.require_complete()
    seed = study.seed_for(source)
    table = source if seed is None else generate_orders(seed).rows
    own_models = None if models is None else candidates(models, table)
    orders = load_orders(table, study)
    if not study.preset:
        return run_on_own_columns(orders, study, own_models, seed)
    train, validation, test = orders.part(TRAIN), orders.part(VALIDATION), orders.part(TEST)

    # 2. Refuse a split that cannot work, and any feature that already knows the answer.
    warnings = steps.check(orders, study, train=train, validation=validation, test=test)

    # 3. Fit each pipeline on the training rows: `pipeline.fit(features, labels)`.
    pipelines = own_models or {
        "logistic": Candidate(logistic_pipeline()),
        "trees": Candidate(trees_pipeline()),
    }

    def fit(rows: steps.Rows) -> dict[str, steps.Fitted]:
        return fit_candidates(pipelines, orders.features(rows), rows.labels, orders.kinds)

    fitted = fit(train)

    # 4. On validation alone: sweep the thresholds, and choose the model and the cheapest one.
    chooser = Chooser(steps.score(fitted, validation), study.goal, Method.SWEEP)

    # 5. On test, once: the metrics, the cost against the rule, calibration, and how sure it is.
    setup = steps.describe(orders, study, "validation", post_models=own_models is None)
    return steps.judge_on_test(orders, study, setup, fit, fitted, chooser, warnings, seed)
