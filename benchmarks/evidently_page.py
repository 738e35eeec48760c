"""Evidently's classification report: python evidently_page.py SCORES.csv PAGE.html"""

import sys

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset

roles = DataDefinition(
    classification=[BinaryClassification(target="label", prediction_probas="score")]
)
rows = Dataset.from_pandas(
    pd.read_csv(sys.argv[1], usecols=["label", "score"]), data_definition=roles
)
Report([ClassificationPreset()]).run(rows).save_html(sys.argv[2])
