import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import bookstore_lab as lab
from bookstore_lab.models.text import recipe

ODD_TEXTS = ["", "a", "İYİ ışık 👍👍", "内容很好看，快递太慢了", "x\ty\n z", "1.0", "ǅ ß ﬁ"]


@pytest.fixture
def parted(reviews):
    rows = reviews.astype({"Text": str, "Topic": str}).drop_duplicates("Text")
    return rows.assign(part=np.where(rows.index < 100, "test", "train"))


def by_hand(estimator, parted):
    train, test = parted[parted.part == "train"], parted[parted.part == "test"]
    return clone(estimator).fit(train.Text, train.Topic).score(test.Text, test.Topic)


@pytest.mark.parametrize("own_columns", [{}, {"text": "Text"}])
def test_a_clone_fitted_by_hand_gives_the_reported_accuracy(parted, own_columns):
    result = lab.topics(parted, split="part", **own_columns)
    pipeline = result.estimators["topics"]
    assert by_hand(pipeline, parted) == result.micro_accuracy.value
    assert [type(part) for _, part in pipeline[0].transformer_list] == [TfidfVectorizer] * 2
    assert "phrases__the" in pipeline[:-1].get_feature_names_out()


def test_the_pipeline_can_be_cross_validated(parted):
    assert cross_val_score(lab.topics_pipeline(), parted.Text, parted.Topic, cv=2).min() > 0.6


@pytest.mark.parametrize("max_features", [None, 300])
@pytest.mark.parametrize(
    "vectorizer",
    [
        *dict(lab.topics_pipeline()[0].transformer_list).values(),
        TfidfVectorizer(ngram_range=(2, 3)),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 5)),
    ],
)
def test_the_quick_transformer_is_scikit_learns(reviews, vectorizer, max_features):
    texts = [*ODD_TEXTS * 2, *reviews.Text]
    stock = clone(vectorizer).set_params(max_features=max_features)
    quick = clone(lab.QuickTfidf(stock))
    assert abs(quick.fit_transform(texts[:200]) - stock.fit_transform(texts[:200])).max() < 1e-6
    assert abs(quick.transform(texts) - stock.transform(texts)).max() < 1e-6
    assert quick.get_feature_names_out().tolist() == stock.get_feature_names_out().tolist()


def test_a_large_file_gets_quicker_parts_and_much_the_same_model(parted, monkeypatch):
    exact = lab.topics(parted, split="part")
    monkeypatch.setattr(recipe, "MOST_STOCK_CHARACTERS", 100)
    monkeypatch.setattr(recipe, "MOST_EXACT_ROWS", 100)
    quick = lab.topics(parted, split="part")
    pipeline = quick.estimators["topics"]
    assert (type(pipeline[0]["pieces"]), pipeline[1].solver) == (lab.QuickTfidf, "saga")
    assert quick.log_loss == pytest.approx(exact.log_loss, abs=0.02)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(TfidfVectorizer(), LogisticRegression()),
        make_pipeline(TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5)), MultinomialNB()),
        GridSearchCV(
            make_pipeline(TfidfVectorizer(), MultinomialNB()), {"multinomialnb__alpha": [0.1, 1]}
        ),
    ],
)
def test_a_pipeline_gets_the_texts_as_they_are_and_is_saved(parted, estimator, tmp_path):
    result = lab.topics(parted, split="part", model=estimator)
    assert result.micro_accuracy.value == by_hand(estimator, parted)
    assert not hasattr(estimator, "classes_") and result.c is None
    lab.save(result, tmp_path / "own.model")
    scored = lab.to_frame(lab.predict(tmp_path / "own.model", parted))
    expected = result.estimators["topics"].predict_proba(parted.Text).max(axis=1)
    np.testing.assert_allclose(scored.probability, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("estimator", "reason"),
    [
        (RandomForestClassifier(10, random_state=0), "RandomForestClassifier has no form"),
        (SGDClassifier(loss="log_loss", random_state=0), "differs from predict_proba"),
        (make_pipeline(CountVectorizer(), MultinomialNB()), "CountVectorizer has no form"),
        (make_pipeline(TfidfVectorizer(stop_words="english"), MultinomialNB()), "stop_words"),
    ],
)
def test_what_cannot_be_reproduced_is_judged_but_not_saved(parted, estimator, reason, tmp_path):
    result = lab.topics(parted, split="part", model=estimator)
    predicted = lab.to_frame(lab.predict(result, parted)).predicted
    assert predicted.tolist() == result.estimators["topics"].predict(parted.Text).tolist()
    with pytest.raises(lab.InputError, match=reason):
        lab.save(result, tmp_path / "own.model")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("estimator", "problem"),
    [(LinearSVC(), "predict_proba"), ("forest", "predict_proba"), (GaussianNB(), "dense data")],
)
def test_an_estimator_that_cannot_serve_is_refused(parted, estimator, problem):
    with pytest.raises(lab.InputError, match=problem):
        lab.topics(parted, model=estimator)


def test_features_beside_the_text_are_saved_as_the_pipeline_reads_them(parted, tmp_path):
    rng = np.random.default_rng(0)
    rows = parted.assign(
        Price=rng.lognormal(size=len(parted)) * np.where(rng.random(len(parted)) < 0.2, np.nan, 1),
        Shop=rng.choice(["north", "south", "rare"], len(parted), p=[0.5, 0.495, 0.005]),
        Empty=np.nan,
    )
    names = ["Price", "Empty", "Shop", "Rating"]
    result = lab.topics(rows, features=names)
    lab.save(result, tmp_path / "beside.model")
    new = pd.concat([rows, rows.assign(Price=rows.Price * 50, Shop="west")])
    expected = result.estimators["topics"].predict_proba(new[["Text", *names]]).max(axis=1)
    scored = lab.to_frame(lab.predict(tmp_path / "beside.model", new))
    np.testing.assert_allclose(scored.probability, expected, atol=1e-5)
