"""Made-up rows that show what a pipeline does with each feature."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bookstore_lab.models.frozen import Scorer
from bookstore_lab.models.schema import Encoded, Feature, Schema

Preprocess = Callable[[Encoded], Any]  # all the steps of a pipeline before the one in hand


class CannotFreeze(ValueError):
    """Its text completes the sentence "The model cannot be saved, because ..."."""


class Probes:
    """A typical row, followed by copies of it in which one feature at a time takes other values."""

    def __init__(self, schema: Schema, unknown: bool, gaps: bool) -> None:
        self.schema = schema
        self.values = [self._values(feature, unknown, gaps) for feature in schema.features]
        ends = np.cumsum([1, *map(len, self.values)]).tolist()
        self.spans = [slice(ends[n], ends[n + 1]) for n in range(len(self.values))]
        self.rows = []
        for feature, values, span in zip(schema.features, self.values, self.spans, strict=True):
            self.rows.append(np.full(ends[-1], feature.typical, values.dtype))
            self.rows[-1][span] = values

    @classmethod
    def accepted_by(cls, model: Scorer) -> "Probes":
        """A pipeline may refuse unknown categories or gaps. Frozen, it treats them as typical."""
        for unknown, gaps in [(True, True), (True, False), (False, True)]:
            try:
                probes = cls(model.schema, unknown, gaps)
                model.log_odds(
                    [column[[s.stop - 1 for s in probes.spans]] for column in probes.rows]
                )
                return probes
            except ValueError:
                continue
        return cls(model.schema, False, False)

    @staticmethod
    def _values(feature: Feature, unknown: bool, gaps: bool) -> np.ndarray:
        """Every level, then an unknown one; or numbers from far below to far above, then a gap."""
        if feature.is_category:
            return np.r_[np.arange(len(feature.levels)), len(feature.levels) * unknown]
        knots = feature.knots or [0.0]
        reach = 4 * max(knots[-1] - knots[0], abs(feature.typical) * 1e-6) or 1.0
        return np.r_[
            knots[0] - reach, knots, knots[-1] + reach, np.nan if gaps else feature.typical
        ]
