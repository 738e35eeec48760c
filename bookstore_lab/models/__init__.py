"""The models as scikit-learn pipelines (start with pipelines.py), and as plain arrays for saving."""
