from pathlib import Path

import pandas as pd
import pytest

from bookstore_lab.files.reading import read_table
from bookstore_lab.settings import Settings

ROOT = Path(__file__).parent.parent
COSTS = {"false_alarm_cost": 3, "miss_cost": 40}


def column(values, **options):
    """One typed-in column, beside another so that an empty cell is not an empty row."""
    frame = pd.DataFrame({"x": values, "id": [f"r{n}" for n in range(len(values))]})
    return read_table(frame, [], Settings(**options))["x"]


def public(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip("the public data sets are not in ../shared/data")
    return path
