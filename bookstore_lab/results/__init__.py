"""Frozen records of what an experiment found. Every view is drawn from these alone."""

from bookstore_lab.results.base import Result, Section, SplitSize
from bookstore_lab.results.binary import BinaryResult, Choice, ModelReport, Point
from bookstore_lab.results.classes import ClassesResult
from bookstore_lab.results.predictions import OrderPredictions, Predictions
from bookstore_lab.results.replication import Claim, Replication, Spread

__all__ = [
    "BinaryResult",
    "Choice",
    "Claim",
    "ClassesResult",
    "ModelReport",
    "OrderPredictions",
    "Point",
    "Predictions",
    "Replication",
    "Result",
    "Section",
    "SplitSize",
    "Spread",
]
