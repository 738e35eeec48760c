"""Anyone's classifier, made ready to take a frame of features."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from bookstore_lab.errors import InputError, quoted
from bookstore_lab.models.freezing import Prepare
from bookstore_lab.models.pipelines import order_features


class Candidate(NamedTuple):
    """An unfitted pipeline, and how it wants its rows."""

    pipeline: Any
    prepare: Prepare = lambda rows: rows
    is_users_pipeline: bool = False


def candidates(models: Mapping[str, Any], source: object) -> dict[str, Candidate]:
    """A Pipeline, or an estimator around one, gets the features as they are in `source`.

    Any other classifier goes behind the lab's preprocessing. The user's objects are not changed.
    """
    if not isinstance(models, Mapping) or not models:
        raise InputError("models= takes names and estimators.", 'Write models={"forest": ...}.')
    dtypes = {"IsFirstOrder": "bool"}
    dtypes |= source.dtypes.to_dict() if isinstance(source, pd.DataFrame) else {}
    found = {}
    for name, estimator in models.items():
        require_classifier(f"The model {quoted(name)}", estimator)
        if holds_a_pipeline(estimator):
            pipeline = as_pipeline(estimator)
            found[str(name)] = Candidate(pipeline, partial(_as_pandas_reads, dtypes), True)
        else:
            takes_sparse = get_tags(estimator).input_tags.sparse
            # A dense matrix with a column for every rare category could fill the memory.
            features = order_features(sparse=True) if takes_sparse else order_features(0.01)
            found[str(name)] = Candidate(
                Pipeline([("features", features), ("model", clone(estimator))])
            )
    return found


def require_classifier(name: str, estimator: Any) -> None:
    is_estimator = hasattr(estimator, "get_params") and not isinstance(estimator, type)
    if not (is_estimator and hasattr(estimator, "predict_proba")):
        raise InputError(
            f"{name} is not a scikit-learn classifier with predict_proba.",
            "Give one or, if it only has decision_function, wrap it in CalibratedClassifierCV.",
        )


def holds_a_pipeline(estimator: Any) -> bool:
    return any(isinstance(p, Pipeline) for p in [estimator, *estimator.get_params().values()])


def as_pipeline(estimator: Any) -> Pipeline:
    """An unfitted copy."""
    copy = clone(estimator)
    return copy if isinstance(copy, Pipeline) else Pipeline([("model", copy)])


def _as_pandas_reads(dtypes: dict[str, Any], rows: pd.DataFrame) -> pd.DataFrame:
    """Booleans become booleans again, and categories text, unless they came as categories."""
    restored = {}
    for name, values in rows.items():
        if values.dtype == "category" and dtypes.get(str(name)) != "category":
            names = np.array([level or np.nan for level in values.cat.categories], dtype=object)
            restored[str(name)] = names[values.cat.codes]
        elif dtypes.get(str(name)) == "bool" and values.isin([0, 1]).all():
            restored[str(name)] = values.astype(bool)
    return rows.assign(**restored)
