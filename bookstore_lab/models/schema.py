"""What the features looked like in training, and how to put new rows in the same terms."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from bookstore_lab.errors import listing, quoted
from bookstore_lab.words import fold, match_names

# Rarer categories are too rare to learn from, and could be a name or an address.
FEWEST_ROWS = 5
OTHER = "(other)"
KNOT_QUANTILES = (0.002, 0.1, 0.3, 0.5, 0.7, 0.9, 0.998)

Encoded = list[np.ndarray]  # for each feature: its numbers, or the positions of its levels


@dataclass(frozen=True)
class Feature:
    name: str
    kind: str  # "number", "time" (as days since 1970) or "category"
    levels: list[str] = field(default_factory=list)  # the commonest first
    folded: bool = False  # Version 1 of the model file spelled the levels as `words.fold` does.
    typical: float = 0  # the median, or the position of the commonest level
    knots: list[float] = field(default_factory=list)  # quantiles, from near the lowest value up
    has_gaps: bool = False
    is_empty: bool = False

    @classmethod
    def fit(cls, name: str, kind: str, values: pd.Series, fewest_rows: int) -> "Feature":
        if kind == "category":
            rows = np.bincount(values.cat.codes)
            kept = np.argsort(-rows, kind="stable")[: np.count_nonzero(rows >= fewest_rows)]
            return cls(name, kind, values.cat.categories[kept].tolist())
        present = values.dropna().to_numpy()
        if not len(present):
            return cls(name, kind, has_gaps=True, is_empty=True)
        sample = present[:: max(1, len(present) // 50_000)]
        knots = np.quantile(sample, KNOT_QUANTILES, method="lower")
        typical, knots = float(knots[len(knots) // 2]), np.unique(knots)
        if len(knots) == 1:  # One value is nearly always there, as in a rare yes or no.
            knots = np.unique([present.min(), typical, present.max()])
        return cls(
            name, kind, typical=typical, knots=knots.tolist(), has_gaps=len(present) < len(values)
        )

    @property
    def is_category(self) -> bool:
        return self.kind == "category"

    def encode(self, values: pd.Series) -> np.ndarray:
        """An unknown category gets the position after the last level."""
        if not self.is_category:
            return np.full(len(values), np.nan) if self.is_empty else values.to_numpy(float)
        codes = values.cat.codes.to_numpy()
        present = np.flatnonzero(np.bincount(codes))  # There may be far more categories than rows.
        names = values.cat.categories[present].tolist()
        if self.folded:
            found = pd.Index(self.levels, dtype=object).get_indexer([fold(n) for n in names])
        else:
            found = np.array(match_names(names, self.levels))
        positions = np.zeros(present[-1] + 1, np.int32)
        positions[present] = np.where(found < 0, len(self.levels), found)
        return positions[codes]

    def decode(self, values: np.ndarray) -> Any:
        if not self.is_category:
            return values
        other = OTHER * (2 if OTHER in self.levels else 1)
        return pd.Categorical.from_codes(values.astype(int), [*self.levels, other])

    def spell(self, number: float) -> str:
        if self.kind == "time":
            return str(np.datetime64(int(np.floor(number)), "D"))
        return f"{number:,.0f}" if abs(number) >= 1000 else f"{number:.5g}"


@dataclass(frozen=True, repr=False)
class Schema:
    features: list[Feature]

    @classmethod
    def fit(
        cls, rows: pd.DataFrame, kinds: dict[str, str], fewest_rows: int = FEWEST_ROWS
    ) -> "Schema":
        return cls(
            [Feature.fit(name, kind, rows[name], fewest_rows) for name, kind in kinds.items()]
        )

    def __repr__(self) -> str:
        return f"Schema({listing(list(self.kinds))})"

    @property
    def kinds(self) -> dict[str, str]:
        return {feature.name: feature.kind for feature in self.features}

    def encode(self, rows: pd.DataFrame) -> Encoded:
        return [feature.encode(rows[feature.name]) for feature in self.features]

    def decode(self, encoded: Encoded) -> pd.DataFrame:
        pairs = zip(self.features, encoded, strict=True)
        return pd.DataFrame({feature.name: feature.decode(v) for feature, v in pairs}, copy=False)

    def warnings(self, rows: pd.DataFrame, above_share: float = 0) -> list[str]:
        """Name the features where more than that share of rows is unlike the training rows."""
        found = [_unknown(feature, rows[feature.name], above_share) for feature in self.features]
        found += [_out_of_range(feature, rows[feature.name]) for feature in self.features]
        return [warning for warning in found if warning]


def _unknown(feature: Feature, values: pd.Series, above_share: float) -> str | None:
    name = f"Feature {quoted(feature.name)}"
    if feature.is_empty:
        return f"{name} was empty in every training row, so the model ignores it."
    if feature.is_category:
        odd = values[feature.encode(values) == len(feature.levels)]
        names = listing([quoted(name) for name in sorted(odd.unique())], 3)
        what = f"They hold values unseen or rare in training ({names}), scored as 'other'."
    else:
        odd = values[values.isna() & (not feature.has_gaps or values.isna().all())]
        what = "They are empty; check the export."
    if len(odd) > above_share * len(values):
        return f"{name} says little in {len(odd):,} of {len(values):,} rows. {what}"
    return None


def _out_of_range(feature: Feature, values: pd.Series) -> str | None:
    """Such as amounts in cents where training had whole units. New dates are always later."""
    if feature.kind != "number" or len(feature.knots) < 3 or not len(values := values.dropna()):
        return None
    low, high = feature.knots[0], feature.knots[-1]
    outside = np.count_nonzero((values < low) | (values > high))
    if outside < min(3, len(values)) or outside < len(values) / 4:
        return None
    return (
        f"Feature {quoted(feature.name)} runs from {feature.spell(values.min())} to "
        f"{feature.spell(values.max())} here, but nearly all training rows lay between "
        f"{feature.spell(low)} and {feature.spell(high)}. Check its unit, or fit again."
    )
