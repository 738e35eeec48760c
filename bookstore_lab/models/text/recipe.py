"""Which pipeline to fit: `topics_pipeline()`, with what the user's options and file call for.

`inputs` is a frame whose first column holds the texts. Any other columns are features.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

from bookstore_lab.errors import InputError
from bookstore_lab.models.pipelines import LAB_C, topics_pipeline
from bookstore_lab.models.schema import Schema
from bookstore_lab.models.text.frozen import shrink
from bookstore_lab.models.text.transformers import QuickTfidf, SentenceEmbedder
from bookstore_lab.models.user_models import as_pipeline, holds_a_pipeline, require_classifier
from bookstore_lab.words import words

# With few texts a class, TF-IDF has seen few of the words, so an encoder counts for more.
FEW_A_CLASS, ENCODER_WEIGHT_FOR_FEW = 50, 1.75
WEAK_PENALTY = 30  # a value of C

# Past these sizes, quicker parts take the place of the stock ones.
MOST_STOCK_CHARACTERS = 1_000_000
MOST_EXACT_ROWS, MOST_EXACT_CELLS = 20_000, 1_000_000  # Cells are rows times classes.
# The quicker solver passes over the rows until it has seen about this many.
ROWS_TO_SEE, FEWEST_PASSES, MOST_PASSES = 400_000, 6, 30


@dataclass(frozen=True)
class Recipe:
    c: float = LAB_C
    embeddings: str | None = None
    estimator: Any = None  # the user's own
    passes: int | None = None  # of the quicker solver; None for the exact one
    encoder_weight: float = 1.0

    def __post_init__(self) -> None:
        if self.estimator is not None:
            require_classifier("model=", self.estimator)
        if self.embeddings and self.takes_raw_texts:
            raise InputError(
                "Your pipeline makes its own features, so embeddings= would have no effect.",
                "Put SentenceEmbedder(name) in your pipeline, or give a classifier alone.",
            )

    @property
    def takes_raw_texts(self) -> bool:
        """Whether the user's estimator is a pipeline, or wraps one."""
        return self.estimator is not None and holds_a_pipeline(self.estimator)

    def sized_for(self, rows: int, classes: int) -> "Recipe":
        """A small file gets the exact solver. A large one needs a few passes of a quicker one."""
        is_small = rows <= MOST_EXACT_ROWS and rows * classes <= MOST_EXACT_CELLS
        passes = None if is_small else int(np.clip(ROWS_TO_SEE // rows, FEWEST_PASSES, MOST_PASSES))
        weight = ENCODER_WEIGHT_FOR_FEW if rows < FEW_A_CLASS * classes else 1.0
        return replace(self, passes=passes, encoder_weight=weight)

    def build(self, inputs: pd.DataFrame, is_trial: bool = False) -> Pipeline:
        """An unfitted pipeline. Nobody sees a trial, so it always gets the quicker TF-IDF."""
        if self.takes_raw_texts:
            return as_pipeline(self.estimator)
        pipeline, texts = topics_pipeline(self.c), inputs.iloc[:, 0]
        union: FeatureUnion = pipeline["features"]
        parts = dict(union.transformer_list)
        if not _share_a_word(texts):  # A vectorizer with no term would fail.
            del parts["phrases"], union.transformer_weights["phrases"]
        if is_trial or sum(map(len, texts)) > MOST_STOCK_CHARACTERS:
            parts = {name: QuickTfidf(vectorizer) for name, vectorizer in parts.items()}
        if self.embeddings:
            parts["meaning"] = SentenceEmbedder(self.embeddings)
            union.transformer_weights["meaning"] = self.encoder_weight
        union.set_params(transformer_list=list(parts.items()))
        if inputs.shape[1] > 1:
            pipeline.set_params(features=_with_other_features(union, inputs))
        if self.estimator is not None:
            pipeline.set_params(model=clone(self.estimator))
        elif self.passes:
            pipeline["model"].set_params(
                solver="saga", max_iter=self.passes, tol=0.01, random_state=0
            )
        elif self.c > WEAK_PENALTY:  # The solver would stop before so weak a penalty had acted.
            pipeline["model"].tol *= WEAK_PENALTY / self.c
        return pipeline


def as_given(inputs: pd.DataFrame) -> pd.DataFrame | pd.Series:
    """A pipeline takes the texts alone, or a frame if there are features beside them."""
    return inputs if inputs.shape[1] > 1 else inputs.iloc[:, 0]


def predict_proba(pipeline: Pipeline, inputs: pd.DataFrame, classes: list[str]) -> np.ndarray:
    return by_class(pipeline.predict_proba(as_given(inputs)), pipeline.classes_, classes)


def by_class(chances: np.ndarray, seen: np.ndarray, classes: list[str]) -> np.ndarray:
    """One column for each of `classes`. A class that training has not `seen` gets 0."""
    probabilities = np.zeros((len(chances), len(classes)))
    probabilities[:, pd.Index(classes).get_indexer(seen)] = chances
    return probabilities


def _share_a_word(texts: Iterable[str]) -> bool:
    seen: set[str] = set()
    for found in map(words, texts):
        if not seen.isdisjoint(found):
            return True
        seen.update(found)
    return False


def _with_other_features(union: FeatureUnion, inputs: pd.DataFrame) -> ColumnTransformer:
    text, *names = inputs.columns
    kinds = {name: "category" if inputs[name].dtype == "category" else "number" for name in names}
    parts = [("text", union, text)]
    for n, feature in enumerate(Schema.fit(inputs, kinds).features):
        if feature.levels:
            steps = [OneHotEncoder(categories=[feature.levels], handle_unknown="ignore")]
        elif feature.knots:
            steps = [StandardScaler(), SimpleImputer(strategy="constant", add_indicator=True)]
        else:  # Training has no value of this feature to learn from.
            continue
        steps.append(FunctionTransformer(shrink, feature_names_out="one-to-one"))
        parts.append((f"feature{n}", make_pipeline(*steps), [feature.name]))
    return ColumnTransformer(parts, sparse_threshold=1)
