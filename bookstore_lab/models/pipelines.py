"""The lab's models, as stock scikit-learn pipelines. Each function returns an unfitted one.

model = logistic_pipeline().fit(train[features], train["IsCancelled"])
risk = model.predict_proba(test[features])[:, 1]
"""

from functools import partial

from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from bookstore_lab.words import fold, words

NUMBERS = make_column_selector(dtype_include=["number", "bool"])
CATEGORIES = make_column_selector(dtype_exclude=["number", "bool"])
LAB_C = 9.0  # ML.NET's trainer works at about this strength.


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


def topics_pipeline(c: float = LAB_C) -> Pipeline:
    """The post's `FeaturizeText` and maximum entropy. A larger `c` allows larger weights."""
    # A term that stands in only one text teaches little, and could be a name or a phone number.
    tfidf = partial(TfidfVectorizer, sublinear_tf=True, min_df=2, max_features=100_000)
    phrases = tfidf(tokenizer=words, token_pattern=None, lowercase=False, ngram_range=(1, 2))
    # Pieces of words see through endings and typing mistakes, and they keep the punctuation.
    pieces = tfidf(analyzer="char_wb", preprocessor=fold, ngram_range=(2, 4))
    model = LogisticRegression(max_iter=1000)
    # scikit-learn 1.10 replaces C with its inverse, alpha.
    model.set_params(**{"alpha": 1 / c} if hasattr(model, "alpha") else {"C": c})
    weights = {"phrases": 0.7, "pieces": 0.7}  # Together they give a text a length of about 1.
    features = FeatureUnion([("phrases", phrases), ("pieces", pieces)], transformer_weights=weights)
    return Pipeline([("features", features), ("model", model)])
