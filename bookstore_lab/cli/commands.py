"""Thin commands: options in, one experiment, renderers out."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from bookstore_lab import progress
from bookstore_lab.cli.delivery import Delivery
from bookstore_lab.cli.messages import showing_progress, tell
from bookstore_lab.cli.options import DECISION, PATH, SPELLING, options
from bookstore_lab.files.outputs import write_all
from bookstore_lab.settings import Settings, nothing_to_save, order_settings, review_settings

PITFALLS = ("accuracy", "test-tuning", "calibration", "same-seed", "label-errors", "leakage")


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="bookstore-lab")
def lab() -> None:
    """Does the model beat the simple rule, by how much money, and how sure is that?"""


@lab.command(short_help="Which orders will be cancelled, and does flagging them pay?")
@options(
    "orders config seed label positive customer time outcome_time outcome_delay features",
    f"add_feature categorical allow_leak {DECISION} split split_by cv draws {SPELLING}",
    "json out html save",
)
def cancel(**given: Any) -> None:
    """Which orders will be cancelled, and does flagging them pay?

    The bookstore's columns, rule and costs apply unless --features or --config is given.
    """
    delivery = Delivery(given)
    source = delivery.inputs.get("orders")
    settings = order_settings(
        given, generated=source is None, configured="config" in delivery.inputs
    )
    if "save" in delivery.outputs and not settings.asks_for_decision:
        raise nothing_to_save()
    from bookstore_lab.experiments.cancel import run_cancel

    delivery.run("cancel", partial(run_cancel, source, settings))


@lab.command(short_help="What is each review about?")
@options(
    "reviews config seed text label customer time add_feature features categorical allow_leak",
    f"split split_by draws {SPELLING} json out html save suspects",
)
def topics(**given: Any) -> None:
    """What is each review about?

    The bookstore's columns and a fixed C apply unless --text or --config is given.
    """
    delivery = Delivery(given)
    settings = review_settings(given, configured="config" in delivery.inputs)
    from bookstore_lab.experiments.topics import run_topics

    source, suspects = delivery.inputs.get("reviews"), "suspects" in delivery.outputs
    delivery.run("topics", partial(run_topics, source, settings, suspects))


@lab.command()
@click.argument("file", type=PATH)
@options(
    f"config label positive score class_scores predicted customer time text {DECISION}",
    f"categorical split split_by draws {SPELLING} json out html",
)
def evaluate(**given: Any) -> None:
    """Judge the scores or predicted labels of any model."""
    delivery = Delivery(given)
    settings = Settings().changed(**given)
    from bookstore_lab.experiments.evaluate import run_evaluate

    delivery.run("evaluate", partial(run_evaluate, delivery.inputs["file"], settings))


@lab.command()
@click.argument("model", type=PATH)
@click.argument("file", type=PATH)
@options(
    "output history config label positive customer time outcome_time outcome_delay text",
    f"{SPELLING} json",
)
def predict(**given: Any) -> None:
    """Apply a saved model to new rows.

    The model remembers its columns; name one only if this file calls it something else.
    """
    delivery = Delivery(given)
    from bookstore_lab.experiments.predict import run_predict
    from bookstore_lab.models.saved import read_model

    paths = delivery.inputs
    model = read_model(paths["model"])
    delivery.run("predict", partial(run_predict, model, paths["file"], paths.get("history"), given))


@lab.command()
@click.option("--out", type=PATH, metavar="DIR", required=True, help="The folder to write to.")
@click.option(
    "--order-count", type=click.IntRange(1, 30_000_000), metavar="N", help="Default 24,180."
)
@click.option(
    "--review-count", type=click.IntRange(1, 10_000_000), metavar="N", help="Default 5,070."
)
@options("seed config")
def generate(
    out: Path,
    order_count: int | None,
    review_count: int | None,
    seed: int | None,
    config: Path | None,
) -> None:
    """Write the synthetic orders_clean.csv and reviews.csv."""
    seed = Settings().changed(seed=seed).seed
    from bookstore_lab.render.tables import write_generated
    from data_gen import ORDER_COUNT, REVIEW_COUNT, generate_orders, generate_reviews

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
def replicate(**given: Any) -> None:
    """Rerun the lab on 200 fresh seeds, beside the post's figures."""
    from bookstore_lab.teaching.replicate import run_replicate

    Delivery(given).run("replicate", partial(run_replicate, given["seeds"] or 200, given["jobs"]))


@lab.command()
@click.argument("name", type=click.Choice(PITFALLS))
@options("seeds jobs json")
def pitfall(name: str, **given: Any) -> None:
    """Make a classic mistake on purpose, and measure the damage."""
    from bookstore_lab.teaching.pitfalls import run_pitfall

    Delivery(given).run(name, partial(run_pitfall, name, given["seeds"], given["jobs"]))


@lab.command()
@click.option(
    "--start", type=click.IntRange(0), default=0, metavar="N", help="The first seed to try."
)
@options("jobs")
def pick_seed(start: int, jobs: int | None) -> None:
    """Repeat the search that picked the default seed (about a minute)."""
    from bookstore_lab.teaching.pick_seed import run_pick_seed

    Delivery({}).run("seed", partial(run_pick_seed, start, jobs))
