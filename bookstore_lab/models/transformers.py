"""Two scikit-learn transformers for columns that are less tidy than the lab's."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from bookstore_lab.data.features import read_features_as
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import read_table
from bookstore_lab.models.schema import Feature, Schema


class _OnSchema(TransformerMixin, BaseEstimator):
    schema: Schema

    def fit(self, X: pd.DataFrame, y: Any = None) -> Any:
        self.feature_names_in_ = np.array(list(self.schema.kinds), dtype=object)
        self.n_features_in_ = len(self.feature_names_in_)
        return self


class ReadFeatures(_OnSchema):
    """Gives a plain frame the types that the lab reads: numbers, and categories however spelled.

    Rare and unknown categories become one, "(other)". With `as_codes`, categories come out as
    their positions, which scikit-learn's encoders handle much faster than text.
    """

    def __init__(self, schema: Schema, as_codes: bool = False) -> None:
        self.schema = schema
        self.as_codes = as_codes

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        rows = X[list(self.schema.kinds)].reset_index(drop=True)
        untyped = {f.name: f.kind for f in self.schema.features if not _is_typed(f, rows[f.name])}
        if untyped:
            # The row numbers keep a row in the table even if all its features are empty.
            table = read_table(rows[list(untyped)].assign(_row=rows.index), [], FileFormat())
            rows = rows.assign(**read_features_as(table, untyped))
        encoded = self.schema.encode(rows)
        if self.as_codes:
            return pd.DataFrame(dict(zip(self.schema.kinds, encoded, strict=True)), copy=False)
        return self.schema.decode(encoded)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return self.feature_names_in_


def _is_typed(feature: Feature, values: pd.Series) -> bool:
    if not feature.is_category:
        return feature.is_empty or values.dtype == float
    is_text = values.dtype == "category" and values.cat.categories.inferred_type == "string"
    return is_text and not values.hasnans


class Ramps(_OnSchema):
    """Each number becomes a few ramps, each rising from 0 to 1 between two of its quantiles.

    A linear model on them can bend at every quantile, and is flat beyond the outer ones, so a few
    huge amounts cannot drag it about. This is a linear spline. The ramps' mean comes first, as a
    column of its own: a steady trend is then one weight, and needs less evidence than a bend.
    """

    def __init__(self, schema: Schema) -> None:
        self.schema = schema

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        columns: list[np.ndarray] = []
        for feature in self.schema.features:
            values = X[feature.name].fillna(feature.typical).to_numpy()
            # Each ramp is 0 at the median, so that a typical row is all zeros.
            ramps = [
                np.clip((values - low) / (high - low), 0, 1) - (high <= feature.typical)
                for low, high in pairwise(feature.knots)
            ]
            columns += [np.mean(ramps, axis=0), *ramps] if len(ramps) > 1 else ramps
            columns += [X[feature.name].isna().to_numpy(float)] * feature.has_gaps
        return np.column_stack(columns) if columns else np.zeros((len(X), 0))

    def groups(self) -> list[list[str]]:
        """The names of the columns, with those that belong together in one list."""
        groups = []
        for f in self.schema.features:
            ramps = [f"{f.name} from {f.spell(a)} to {f.spell(b)}" for a, b in pairwise(f.knots)]
            groups += [[f.name], ramps] if len(ramps) > 1 else [[f.name]] * len(ramps)
            groups += [[f"{f.name} is empty"]] * f.has_gaps
        return groups

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([name for group in self.groups() for name in group], dtype=object)
