"""What is a review about? The same story as `cancel`, with several classes.

The model is `topics_pipeline()` in models/pipelines.py.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from bookstore_lab import progress
from bookstore_lab.data.classified import Classified
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.reviews import Reviews, load_reviews
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.decisions.routing import Routing, judge_routing
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.experiments.classes import judge_classes
from bookstore_lab.experiments.held_out import HeldOut
from bookstore_lab.files.reading import Source, path_of
from bookstore_lab.metrics.bootstrap import Resampler
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.models.schema import Schema
from bookstore_lab.models.text.encoder import load_encoder
from bookstore_lab.models.text.freezing import UnfrozenTopics, scorer_for
from bookstore_lab.models.text.frozen import FrozenTopics
from bookstore_lab.models.text.recipe import Recipe
from bookstore_lab.models.text.saving import Promise, TopicModel
from bookstore_lab.models.text.training import MOST_TRAINING_ROWS, Trainer
from bookstore_lab.options import Study
from bookstore_lab.results import SplitSize
from bookstore_lab.results.classes import ClassesResult
from data_gen import generate_reviews

SCRIPT_SAMPLE = 2_000  # texts that show whether an encoder can read a file


def run_topics(
    source: Source | None,
    study: Study,
    suspects: bool = False,
    model: Any = None,
    embeddings: str | None = None,
) -> ClassesResult:
    # 1. The reviews, split so that equal texts stay on one side.
    study.require_complete()
    recipe, seed = Recipe(embeddings=embeddings, estimator=model), study.seed_for(source)
    rows, truth = (source, None) if seed is None else generate_reviews(seed)
    reviews = load_reviews(rows, study)
    truth = None if truth is None else truth.take(reviews.positions)
    train, test = reviews.part(TRAIN, VALIDATION), reviews.part(TEST)
    warnings = reviews.warnings + _check(reviews, train, study) + _encode(reviews, embeddings)

    # 2. Choose C without the test rows, then fit on everything but them.
    recipe = recipe.sized_for(len(train), len(reviews.classes))
    held_out = HeldOut(reviews, Trainer(recipe, reviews.inputs, reviews.labels, reviews.classes))
    if model is None and not study.preset:
        held_out = held_out.with_best_c()
    progress.report("Fitting the topic model")
    pipeline = held_out.trainer.fit(train)

    # 3. On test, once. The frozen model gives the pipeline's answers, and is the one saved.
    scorer = _freeze(pipeline, reviews, train)
    probabilities, has_known_term = scorer.score(reviews.inputs.take(test))
    tested, commonest = reviews.with_scores(test, probabilities), np.bincount(reviews.labels[train])
    resampler = Resampler(tested.groups, study.draws)
    result = judge_classes(
        tested, int(commonest.argmax()), resampler, None if truth is None else truth.take(test)
    )

    # 4. Which reviews can be left to the model, and which labels look wrong.
    routing = None
    if promised := study.goal.min_precision:
        scores = probabilities.max(axis=1) * has_known_term  # `predict` never answers the others.
        threshold = held_out.threshold(promised)
        routing = judge_routing(tested.right, scores, threshold, promised, resampler)
    return replace(
        result,
        splits={"train": SplitSize(len(train)), "test": SplitSize(len(test))},
        split_by=reviews.split.by,
        warnings=(*warnings, *_seen_text_warnings(reviews, tested), *result.warnings),
        notes=study.notes,
        left_out=reviews.split.left_out,
        routing=routing,
        seed=seed,
        source=path_of(source),
        c=held_out.trainer.recipe.c if model is None else None,
        embeddings=embeddings,
        suspects=held_out.suspects(truth) if suspects else None,
        estimators={"topics": pipeline},
        model=_to_save(scorer, tested, reviews, study, routing),
    )


def _check(reviews: Reviews, train: np.ndarray, study: Study) -> list[str]:
    features, labels = reviews.inputs.iloc[train, 1:], reviews.labels[train]
    names = [repr(name) for name in reviews.classes]
    warnings = check_leaks(features, labels, names, study.columns.allow_leak)
    if len(train) > MOST_TRAINING_ROWS:
        warnings.append(f"The model is fitted on {MOST_TRAINING_ROWS:,} of the training rows.")
    return warnings


def _encode(reviews: Reviews, embeddings: str | None) -> list[str]:
    """Check that the encoder can read the texts, and encode them once for all the fits."""
    if not embeddings:
        return []
    encoder, texts = load_encoder(embeddings), reviews.inputs.iloc[:, 0].tolist()
    share = float(encoder.cannot_read(texts[:SCRIPT_SAMPLE]).mean())
    problem = f"The encoder {quoted(embeddings)} does not know the script of {share:.1%} of texts."
    if share > 0.5:
        raise InputError(problem, "Give --embeddings a multilingual encoder, or leave it out.")
    encoder.remember(texts)
    return [f"{problem} It adds little for those."] if share else []


def _freeze(
    pipeline: Pipeline, reviews: Reviews, train: np.ndarray
) -> FrozenTopics | UnfrozenTopics:
    taught = reviews.inputs.take(train[:MOST_TRAINING_ROWS])
    return scorer_for(pipeline, reviews.classes, Schema.fit(taught, reviews.kinds), reviews.inputs)


def _seen_text_warnings(reviews: Reviews, tested: Classified) -> list[str]:
    """Only a split that the user gave can hold a text on both sides."""
    test = reviews.part(TEST)
    is_new = np.isin(test, reviews.unseen(test, reviews.part(TRAIN, VALIDATION)))
    if is_new.all():
        return []
    new = f" On the others, accuracy is {tested.right[is_new].mean():.3f}." if is_new.any() else ""
    return [f"Test texts that also stand among the training rows: {(~is_new).sum():,}.{new}"]


def _to_save(
    scorer: FrozenTopics | UnfrozenTopics,
    tested: Classified,
    reviews: Reviews,
    study: Study,
    routing: Routing | None,
) -> TopicModel:
    rates = [Rate.of(tested.predicted == k, tested.groups) for k in range(len(tested.classes))]
    promise = None
    if routing:
        promise = Promise(routing.min_precision, routing.threshold, routing.share.value)
    spelling = reviews.table.spelling()
    return TopicModel(scorer, tested.classes, study.columns, spelling, rates, promise)
