import numpy as np
import pytest
from sklearn import metrics as reference

from bookstore_lab.metrics.multiclass import Confusion, brier, log_loss, suspect_labels


def test_the_posts_confusion_table():
    table = Confusion(np.array([[339, 1, 1, 6], [4, 197, 3, 8], [11, 2, 134, 7], [6, 1, 3, 274]]))
    assert (table.micro_accuracy, table.macro_accuracy) == pytest.approx((0.947, 0.935), abs=5e-4)
    assert [round(c.recall, 4) for c in table.per_class] == [0.9769, 0.9292, 0.8701, 0.9648]
    assert [round(c.precision, 4) for c in table.per_class] == [0.9417, 0.9801, 0.9504, 0.9288]
    assert 1 - 0.233 / table.entropy == pytest.approx(0.8265, abs=5e-5)
    assert table.most_confused(2) == [(2, 0), (1, 3)]


@pytest.mark.parametrize("seed", range(5))
def test_agrees_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels, probabilities = rng.integers(0, 5, 200), rng.dirichlet(np.ones(5), 200)
    predicted = probabilities.argmax(axis=1)
    table = Confusion.of(labels, predicted, 5)
    assert (table.table == reference.confusion_matrix(labels, predicted)).all()
    assert brier(labels, probabilities) == pytest.approx(
        reference.brier_score_loss(labels, probabilities)
    )
    assert [table.macro_accuracy, table.macro_f1, log_loss(labels, probabilities)] == pytest.approx(
        [
            reference.balanced_accuracy_score(labels, predicted),
            reference.f1_score(labels, predicted, average="macro"),
            reference.log_loss(labels, probabilities),
        ],
        abs=1e-9,
    )


def test_a_torn_model_raises_no_suspicion_but_a_sure_one_does():
    probabilities = np.array([[0.4, 0.6], [0.05, 0.95], [0.9, 0.1], [0.01, 0.99]])
    assert suspect_labels(np.zeros(4, int), probabilities).tolist() == [3, 1]
