"""Reading the trees out of a HistGradientBoostingClassifier, in the features' own units."""

from typing import Any

import numpy as np
from scipy import sparse

from bookstore_lab.models.frozen_trees import MOST_LEAVES, Input, Trees
from bookstore_lab.models.probes import CannotFreeze, Preprocess, Probes


def freeze_trees(model: Any, preprocess: Preprocess, probes: Probes) -> Trees:
    nodes, matrix = _nodes(model), _dense(preprocess(probes.rows))
    column_of = np.where(nodes["is_leaf"], -1, nodes["feature_idx"])
    limit, gaps_go_left = nodes["num_threshold"].copy(), nodes["missing_go_to_left"].astype(bool)
    inputs: list[Input] = []
    input_of = np.full(column_of.shape, -1, np.int32)
    for column in np.unique(column_of[column_of >= 0]).tolist():
        # The feature behind this column is the one whose probes change it.
        changes = [len(np.unique(matrix[span, column])) > 1 for span in probes.spans]
        feature, at = int(np.argmax(changes)), column_of == column
        seen, input_of[at] = matrix[probes.spans[feature], column], len(inputs)
        if probes.schema.features[feature].is_category:
            inputs.append(Input(feature, seen.tolist()))
            continue
        inputs.append(Input(feature))
        if not np.isnan(seen[-1]):  # A gap is filled in before it reaches the trees.
            gaps_go_left[at] = seen[-1] <= limit[at]
        values, seen = probes.values[feature][:-1], seen[:-1]
        if seen[0] == seen[-1]:  # This column only marks the gaps.
            limit[at] = np.where(seen[0] <= limit[at], np.inf, -np.inf)
        elif (values != seen).any():
            scale = (values[-1] - values[0]) / (seen[-1] - seen[0])
            unscaled = values[1] + (limit[at] - seen[1]) * scale
            limit[at] = _settled(unscaled, limit[at], feature, column, preprocess, probes)
    right = nodes["right"].astype(np.int32)
    return Trees(inputs, input_of, limit, gaps_go_left, right, nodes["value"].copy())


def _nodes(model: Any) -> np.ndarray:
    """(trees x nodes). scikit-learn has no public view of these, so every freeze is checked."""
    trees = [of_round[0].nodes for of_round in model._predictors]
    if model.is_categorical_ is not None and model.is_categorical_.any():
        raise CannotFreeze("its trees split on categorical_features; encode them in a Pipeline")
    if max(map(len, trees)) >= 2 * MOST_LEAVES:
        raise CannotFreeze(f"a tree has more than {MOST_LEAVES} leaves")
    nodes = np.zeros((len(trees), max(map(len, trees))), dtype=trees[0].dtype)
    nodes["is_leaf"] = 1
    for padded, tree in zip(nodes, trees, strict=True):
        padded[: len(tree)] = tree
    return nodes


def _settled(
    unscaled: np.ndarray,
    limits: np.ndarray,
    feature: int,
    column: int,
    preprocess: Preprocess,
    probes: Probes,
) -> np.ndarray:
    """Move each limit by a hair, so that a value exactly on it goes the way that it really does.

    A limit can be a value from the training rows, which goes left. It can also be a round number
    halfway between two such values. Which way that goes is up to rounding, so we ask.
    """
    size = np.abs(probes.values[feature][:-1]).max()
    finite = np.where(np.isfinite(unscaled), unscaled, 0)
    round_numbers = np.array([float(f"{x:.{max(0, 9 - int(np.log10(size)))}f}") for x in finite])
    rows = [np.repeat(values[:1], len(finite)) for values in probes.rows]
    rows[feature] = round_numbers
    goes_right = _dense(preprocess(rows))[:, column] > limits
    is_round = np.abs(round_numbers - finite) < 1e-14 * size
    return unscaled + np.where(is_round & goes_right, -1e-13, 1e-13) * size


def _dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if sparse.issparse(matrix) else np.asarray(matrix, float)
