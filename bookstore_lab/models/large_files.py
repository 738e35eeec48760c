"""A quicker way to the very same fitted pipelines, for files with many rows."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

ENCODER = "features__categories__"  # the settings of the lab's OneHotEncoder
FEW_LEVELS = 30  # With so few in all, a dense matrix is the smaller one.


def fit_together(pipelines: list[Pipeline], features: pd.DataFrame, labels: np.ndarray) -> None:
    """Fit pipelines that start with the lab's features. Equal first steps are computed once."""
    categories = dict(features.select_dtypes("category").items())
    counts = [np.bincount(values.cat.codes) for values in categories.values()]
    # Otherwise scikit-learn would get a new Python string for every cell.
    shared = {
        n: v.cat.rename_categories(v.cat.categories.astype(object)) for n, v in categories.items()
    }
    features, fitted, last_settings, matrix = features.assign(**shared), None, None, None
    for pipeline in pipelines:
        # OneHotEncoder looks for rare categories slowly. If there are none, it need not look.
        least = pipeline.get_params()[ENCODER + "min_frequency"] or 0
        least *= len(labels) if least < 1 else 1
        if all(rows[rows > 0].min() >= least for rows in counts):
            pipeline.set_params(**{ENCODER + "min_frequency": None})
        if sum(map(len, counts)) <= FEW_LEVELS:
            pipeline.set_params(**{ENCODER + "sparse_output": False})
        if (settings := pipeline[0].get_params()["categories"].get_params()) != last_settings:
            matrix = None  # Frees the last one before the next is made.
            fitted, last_settings, matrix = (
                pipeline[0],
                settings,
                pipeline[0].fit_transform(features),
            )
        pipeline.set_params(features=fitted)[-1].fit(matrix, labels)
