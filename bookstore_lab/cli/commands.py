"""Thin commands: options in, one experiment, views out."""

from functools import partial
from pathlib import Path

import click

from bookstore_lab import progress
from bookstore_lab.cli.delivery import Delivery
from bookstore_lab.cli.help import Program
from bookstore_lab.cli.messages import showing_progress, tell
from bookstore_lab.cli.options import CUSTOMERS, DECISION, FEATURES, PATH, SPELLING, options
from bookstore_lab.cli.records import with_records
from bookstore_lab.errors import nothing_to_save
from bookstore_lab.files.outputs import write_all
from bookstore_lab.options import DEFAULT_SEED, ScoreColumns, Study, presets

PITFALLS = ("accuracy", "test-tuning", "calibration", "same-seed", "label-errors", "leakage")


@click.group(cls=Program, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bookstore-lab")
def lab() -> None:
    """Does the model beat the simple rule, by how much money, and how sure is that?"""


@lab.command(short_help="Which orders will be cancelled, and does flagging them pay?")
@options(
    f"orders config seed label positive {CUSTOMERS} outcome_time outcome_delay {FEATURES}",
    f"add_feature history_features {DECISION} split split_by cv draws {SPELLING}",
    "details json out html save",
)
@with_records
def cancel(orders: Path | None, config: Path | None, study: Study, delivery: Delivery) -> None:
    """Which orders will be cancelled, and does flagging them pay?

    The bookstore's columns, rule and costs apply unless --features or --config is given.
    """
    study = presets.for_orders(study, generated=orders is None, configured=config is not None)
    if delivery.save and not study.goal.asks_for_decision:
        raise nothing_to_save()
    from bookstore_lab.experiments.cancel import run_cancel

    delivery.run("cancel", partial(run_cancel, orders, study))


@lab.command(short_help="What is each review about?")
@options(
    f"reviews config seed text label {CUSTOMERS} {FEATURES} add_feature min_precision embeddings",
    f"split split_by draws {SPELLING} json out html save suspects",
)
@with_records
def topics(
    reviews: Path | None,
    config: Path | None,
    embeddings: str | None,
    study: Study,
    delivery: Delivery,
) -> None:
    """What is each review about?

    The bookstore's columns and a fixed C apply unless --text or --config is given.
    """
    from bookstore_lab.experiments.topics import run_topics

    study = presets.for_reviews(study, configured=config is not None)
    delivery.run(
        "topics", partial(run_topics, reviews, study, bool(delivery.suspects), None, embeddings)
    )


@lab.command()
@click.argument("file", type=PATH)
@options(
    f"config label positive score class_scores predicted lower_is_riskier text {CUSTOMERS}",
    f"outcome_time outcome_delay {FEATURES} {DECISION} split split_by draws {SPELLING}",
    "details json out html",
)
@with_records
def evaluate(file: Path, study: Study, named: ScoreColumns, delivery: Delivery) -> None:
    """Judge the scores or predicted labels of any model."""
    from bookstore_lab.experiments.evaluate import run_evaluate

    delivery.run("evaluate", partial(run_evaluate, file, study, named))


@lab.command()
@click.argument("model", type=PATH)
@click.argument("file", type=PATH)
@options(
    "output reasons capacity history allow_gap config label positive customer no_customer time",
    f"outcome_time outcome_delay text embeddings {SPELLING} json",
)
@with_records
def predict(
    model: Path,
    file: Path,
    history: Path | None,
    reasons: bool,
    allow_gap: bool,
    embeddings: str | None,
    study: Study,
    delivery: Delivery,
) -> None:
    """Apply a saved model to new rows.

    The model remembers its columns, costs and capacity. Name a column only if this file calls it
    something else.
    """
    from bookstore_lab.experiments.predict import Request, run_predict
    from bookstore_lab.models.model_file import read_model

    request = Request(
        study.columns,
        study.file_format,
        history,
        study.goal.capacity,
        reasons,
        allow_gap,
        embeddings,
    )
    delivery.run("predict", partial(run_predict, read_model(model), file, request))


@lab.command()
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder to write to.")
@click.option(
    "--order-count", type=click.IntRange(1, 30_000_000), metavar="N", help="Default 24,180."
)
@click.option(
    "--review-count", type=click.IntRange(1, 10_000_000), metavar="N", help="Default 5,070."
)
@options("seed config")
@with_records
def generate(out: Path, order_count: int | None, review_count: int | None, study: Study) -> None:
    """Write the synthetic orders_clean.csv and reviews.csv."""
    from bookstore_lab.files.writing import write_generated
    from data_gen import ORDER_COUNT, REVIEW_COUNT, generate_orders, generate_reviews

    seed = DEFAULT_SEED if study.seed is None else study.seed
    with showing_progress():
        progress.report("Generating")
        orders = generate_orders(seed, order_count or ORDER_COUNT).rows
        reviews = generate_reviews(seed, review_count or REVIEW_COUNT, len(orders)).rows
        progress.report("Writing")
        files = {"orders_clean.csv": orders, "reviews.csv": reviews}
        write_all([(out / name, partial(write_generated, rows)) for name, rows in files.items()])
    tell(f"Wrote {len(orders):,} orders and {len(reviews):,} reviews to {out} (seed {seed})")


@lab.command()
@options("seeds jobs config json out")
@with_records
def replicate(seeds: int | None, jobs: int | None, delivery: Delivery) -> None:
    """Rerun the lab on 200 fresh seeds, beside the post's figures."""
    from bookstore_lab.teaching.replicate import run_replicate

    delivery.run("replicate", partial(run_replicate, seeds or 200, jobs))


@lab.command()
@click.argument("name", type=click.Choice(PITFALLS))
@options("seeds jobs json")
@with_records
def pitfall(name: str, seeds: int | None, jobs: int | None, delivery: Delivery) -> None:
    """Make a classic mistake on purpose, and measure the damage."""
    from bookstore_lab.teaching.pitfalls import run_pitfall

    delivery.run(name, partial(run_pitfall, name, seeds, jobs))


@lab.command()
@click.option(
    "--start", type=click.IntRange(0), default=0, metavar="N", help="The first seed to try."
)
@options("jobs")
def pick_seed(start: int, jobs: int | None) -> None:
    """Repeat the search that picked the default seed."""
    from bookstore_lab.teaching.pick_seed import run_pick_seed

    Delivery().run("seed", partial(run_pick_seed, start, jobs))
