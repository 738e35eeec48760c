import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from bookstore_lab.models.encoding import MOST_LEVELS, Encoding
from bookstore_lab.models.orders import Training, logistic
from bookstore_lab.models.scorers import Trees


def test_logistic_is_the_stock_pipeline(orders):
    categories, numbers = ["PaymentMethod", "Warehouse"], ["OrderTotal", "HasBackorderItem"]
    rows = orders[categories].join(orders[numbers].astype(float))
    encode = make_column_transformer((OneHotEncoder(), categories), (StandardScaler(), numbers))
    stock = make_pipeline(encode, LogisticRegression()).fit(rows, orders.IsCancelled)
    ours = logistic(Training(rows, orders.IsCancelled.to_numpy(), None))
    np.testing.assert_allclose(ours.score(rows), stock.predict_proba(rows)[:, 1], atol=1e-6)


@pytest.mark.parametrize("leaves", [2, 20, 32, 64])
def test_trees_as_arrays_score_as_scikit_learn_does(leaves):
    rng = np.random.default_rng(leaves)
    rows = pd.DataFrame(rng.normal(size=(4000, 3)).round(1), columns=list("abc"))
    labels = (rows.a * rows.b + rng.normal(size=4000) > 0).to_numpy()
    rows.loc[labels & (rng.random(4000) < 0.2), "c"] = np.nan
    encoding = Encoding.learn(rows, labels)
    booster = HistGradientBoostingClassifier(max_iter=15, max_leaf_nodes=leaves, min_samples_leaf=5)
    booster.fit(encoding.ordered(rows), labels)
    # Values that lie on a limit, beyond the range, and missing where training had no gaps.
    new = pd.concat([rows, rows + 0.05, rows * 9, rows.mask(rng.random(rows.shape) < 0.3)])
    expected = booster.predict_proba(encoding.ordered(new))[:, 1]
    np.testing.assert_allclose(Trees.of(encoding, booster).score(new), expected, atol=1e-12)


def test_an_unseen_category_is_none_of_the_known_ones():
    rows = pd.DataFrame({"city": pd.Categorical(["a"] * 10 + ["b"] * 10)})
    encoding = Encoding.learn(rows, np.arange(20) < 8)
    new = pd.DataFrame({"city": pd.Categorical(["B", "z", "a"])})
    assert encoding.one_hot(new).toarray().tolist() == [[0, 1], [0, 0], [1, 0]]
    assert encoding.ordered(new).ravel() == pytest.approx([8 / 30, 0.4, 16 / 30])
    assert "1 of 3 rows" in encoding.warnings(new)[0]


def test_thousands_of_categories_cost_one_entry_a_row():
    rows = pd.DataFrame({"item": pd.Categorical((np.arange(50_000) % 5000).astype(str))})
    matrix = Encoding.learn(rows, np.arange(50_000) % 7 == 0).one_hot(rows)
    assert (matrix.shape[1], matrix.nnz) == (MOST_LEVELS, 50_000)
