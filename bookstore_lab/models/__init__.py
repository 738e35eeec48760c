"""Fitting with scikit-learn, and what is left of a model once fitted: plain arrays."""
