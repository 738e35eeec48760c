"""The lab's models, as stock scikit-learn pipelines. Each function returns an unfitted one.

model = logistic_pipeline().fit(train[features], train["IsCancelled"])
risk = model.predict_proba(test[features])[:, 1]
"""

from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

NUMBERS = make_column_selector(dtype_include=["number", "bool"])
CATEGORIES = make_column_selector(dtype_exclude=["number", "bool"])


def order_features(min_frequency: float = 5, sparse: bool = False) -> ColumnTransformer:
    """The post's `Features()`: one column for each category, and numbers on a common scale."""
    # Categories that are too rare to learn from share one column.
    one_hot = OneHotEncoder(
        handle_unknown="infrequent_if_exist", min_frequency=min_frequency, sparse_output=sparse
    )
    fill_gaps = SimpleImputer(add_indicator=True, keep_empty_features=True)
    return ColumnTransformer(
        [
            ("categories", one_hot, CATEGORIES),
            ("numbers", make_pipeline(fill_gaps, StandardScaler()), NUMBERS),
        ],
        verbose_feature_names_out=False,
    )


def logistic_pipeline() -> Pipeline:
    """Logistic regression, which is `LbfgsLogisticRegression` in the post."""
    model = LogisticRegression(max_iter=1000)
    return Pipeline([("features", order_features(sparse=True)), ("model", model)])


def trees_pipeline() -> Pipeline:
    """Boosted trees with the settings of the post's `FastTree`. They overfit, which is a lesson."""
    model = HistGradientBoostingClassifier(
        max_iter=100,
        max_leaf_nodes=20,
        min_samples_leaf=10,
        learning_rate=0.2,
        early_stopping=False,
        random_state=0,
    )
    # These trees would memorise any category that holds under 1% of the rows.
    return Pipeline([("features", order_features(min_frequency=0.01)), ("model", model)])
