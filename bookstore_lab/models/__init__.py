"""The models as scikit-learn pipelines (start with pipelines.py), and as arrays for saving."""
