"""The lab's two models as they are used on your own columns, where the aim is to save money."""

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from bookstore_lab.models.ensembles import FoldAverage
from bookstore_lab.models.schema import Schema
from bookstore_lab.models.shrinkage import EvidenceScaler
from bookstore_lab.models.transformers import Ramps, ReadFeatures

FEW_LEVELS = 8  # Trees can tell this many categories apart by their codes alone.


def spline_logistic_pipeline(schema: Schema) -> Pipeline:
    """Logistic regression that can follow a curve, and ignores features that look like noise."""
    categories = [feature for feature in schema.features if feature.is_category]
    levels = [feature.decode(np.arange(0)).categories.tolist() for feature in categories]
    ramps = Ramps(Schema([feature for feature in schema.features if not feature.is_category]))
    features = ColumnTransformer(
        [
            ("categories", OneHotEncoder(categories=levels), [c.name for c in categories]),
            ("numbers", ramps, list(ramps.schema.kinds)),
        ],
        verbose_feature_names_out=False,
    )
    return Pipeline(
        [
            ("read", ReadFeatures(schema)),
            ("features", features),
            ("regularise", EvidenceScaler(tuple(map(len, levels + ramps.groups())))),
            ("model", LogisticRegression(max_iter=1000)),
        ]
    )


def stopped_trees_pipeline(schema: Schema, rows: int) -> Pipeline:
    """Small boosted trees that stop early. With more `rows`, they learn in larger steps."""
    many_levels = [feature.name for feature in schema.features if len(feature.levels) > FEW_LEVELS]
    # It is cross-fitted: a row's own label never enters the rate that stands for its category.
    by_rate = TargetEncoder(target_type="binary", cv=KFold(4, shuffle=True, random_state=0))
    features = ColumnTransformer(
        [("categories", by_rate, many_levels)],
        remainder="passthrough",
        verbose_feature_names_out=False,
    )
    learning_rate = float(np.clip(0.08 * np.sqrt(rows / 30_000), 0.08, 0.3))
    trees = HistGradientBoostingClassifier(
        learning_rate=round(learning_rate, 2),
        max_iter=500,
        max_leaf_nodes=15 if rows < 50_000 else 31,
        l2_regularization=10,
        max_features=0.5 if rows < 200_000 else 1.0,
        early_stopping=True,
        n_iter_no_change=round(1.2 / learning_rate),
        tol=1e-7 if rows < 50_000 else 2e-4,
    )
    model = FoldAverage(Pipeline([("features", features), ("trees", trees)]))
    return Pipeline([("read", ReadFeatures(schema, as_codes=True)), ("model", model)])
