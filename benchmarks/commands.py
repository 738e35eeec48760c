"""Whole processes, as users run them: with intervals and every input check."""

import json
import os
import sys

from benchmarks.timing import (
    LAB,
    ROOT,
    SHARED,
    environment,
    process,
    release,
    report,
    report_ratio,
    side_by_side,
)

PORT_FILE = SHARED / "baseline" / "plain_port.py"
PORT = [sys.executable, PORT_FILE]
SCORED = [
    "--label=label",
    "--score=score",
    "--customer=customer",
    "--false-alarm-cost=3",
    "--miss-cost=40",
]


def made(folder, kind, count):
    path = folder / f"{kind}-{count}.csv"
    if not path.exists():
        process(sys.executable, "-m", "benchmarks.inputs", kind, count, path)()
    return path


def lab_size(folder):
    process(*LAB, "generate", "--out", folder)()
    port, tables, python, figures = side_by_side(
        process(*PORT, "cancel", folder / "orders_clean.csv", folder / "port.png"),
        process(*LAB, "cancel"),
        process(sys.executable, "-c", "import bookstore_lab as lab; print(lab.cancel())"),
        process("make", "cancel", f"ARGS=--out {folder}"),
        rounds=7,
    )
    report_ratio("`cancel`, the lab", tables, "port", port, 1)
    report_ratio("`lab.cancel()` in a fresh Python", python, "port", port, 1)
    report_ratio("`make cancel`, three figures", figures, "port, one figure", port, 1 / 1.5)
    port, ours = side_by_side(
        process(*PORT, "topics", folder / "reviews.csv"), process(*LAB, "topics"), rounds=7
    )
    report_ratio("`topics`, the lab", ours, "port", port, 1)


def big_orders(folder):
    path = made(folder, "orders", 2_400_000)
    port, ours = side_by_side(
        process(*PORT, "cancel", path, folder / "port.png"),
        process(*LAB, "cancel", "--orders", path),
        rounds=3,
    )
    leaner = ours.gigabytes <= port.gigabytes
    report_ratio("`cancel`, 2.4 million orders", ours, "port", port, 2, leaner, ", no more memory")


def own_columns(folder):
    python = environment("lightgbm", "lightgbm", "pandas", "pyarrow", "scikit-learn")
    path = made(folder, "priced", 1_000_000)
    with path.open() as file:
        features = file.readline().split(",Label")[0]
    roles = ["--label=Label", "--false-alarm-cost=FalseAlarmCost", "--miss-cost=MissCost"]
    theirs, ours = side_by_side(
        process(python, SHARED / "baseline" / "money_peers.py", "lightgbm", path),
        process(*LAB, "cancel", "--orders", path, "--features", features, *roles, "--json"),
        rounds=3,
    )
    their_area = float(theirs.output.split()[0])
    area = json.loads(ours.output)["models"]["blend"]["roc_auc"]
    work = f"`cancel`, a million rows of own columns: ROC-AUC {area:.3f} against {their_area:.3f}"
    report_ratio(work, ours, "LightGBM", theirs, 2, area >= their_area - 0.005, ", within 0.005")


def daily_predict(folder):
    """Each version applies its own model to a day's 300 orders, with two years of history."""
    process(*LAB, "generate", "--out", folder)()
    header, *lines = (folder / "orders_clean.csv").read_text().splitlines(keepends=True)
    (folder / "past.csv").write_text("".join([header, *lines[:-300]]))
    (folder / "day.csv").write_text("".join([header, *lines[-300:]]))
    fit = [
        "cancel",
        "--orders",
        folder / "past.csv",
        "--customer=CustomerId",
        "--time=OrderedAtUtc",
    ]
    fit += ["--features=PaymentMethod,OrderTotal,HasBackorderItem,PreviousOrders", *SCORED[-2:]]
    contestants = []
    for name, code in [("old", release(folder)), ("new", ROOT)]:
        process(*LAB, *fit, "--save", folder / name, cwd=code)()
        files = [folder / "day.csv", "--history", folder / "past.csv", "--output", folder / "o.csv"]
        contestants.append(process(*LAB, "predict", folder / name, *files, cwd=code))
    old, new = side_by_side(*contestants, rounds=9)
    report_ratio("`predict`, a day's file", new, "0.1.0", old, 1)


def evaluate(folder):
    path = made(folder, "scores", 100_000)
    (port,) = side_by_side(process(*PORT, "evaluate", path), rounds=1)
    (ours,) = side_by_side(process(*LAB, "evaluate", path, *SCORED), rounds=5)
    report_ratio("`evaluate`, 100,000 rows, 1,000 draws", ours, "port", port, 30)


def page(folder):
    python = environment("evidently", "evidently", "pandas<3")
    os.environ["DO_NOT_TRACK"] = "1"
    path, pages = made(folder, "scores", 100_000), (folder / "theirs.html", folder / "ours.html")
    theirs, ours = side_by_side(
        process(python, ROOT / "benchmarks" / "evidently_page.py", path, pages[0]),
        process(*LAB, "evaluate", path, *SCORED, "--html", pages[1]),
        rounds=3,
    )
    their_size, our_size = (f"{page.stat().st_size / 1e6:.2g} MB" for page in pages)
    report_ratio(
        f"`evaluate --html`, 100,000 rows: {our_size}", ours, f"Evidently, {their_size}", theirs, 2
    )


def cores(folder):
    pinned = ["taskset", "-c", "0"] if sys.platform == "linux" else []
    one, two = side_by_side(
        process(*pinned, *LAB, "replicate", "--jobs=1"),
        process(*LAB, "replicate", "--jobs=2"),
        rounds=1,
    )
    report_ratio("`replicate`, two cores", two, "one core", one, 1.7)


def scaling(folder):
    model = folder / "orders.model"

    def commands(count):
        orders, scores = made(folder, "orders", count), made(folder, "scores", count)
        return {
            "generate": ["--out", folder / "generated", "--order-count", count],
            "cancel": ["--orders", orders, "--save", model],
            "predict": [model, orders, "--output", folder / "flagged.csv"],
            "evaluate": [scores, *SCORED],
        }

    sizes = commands(1_000_000), commands(10_000_000)
    for name in sizes[0]:
        if name == "predict":  # a model whose training data starts no earlier than either file
            process(*LAB, "cancel", "--seed=99", "--save", model)()
        small, large = side_by_side(*(process(*LAB, name, *size[name]) for size in sizes), rounds=1)
        time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
        report(
            f"`{name}`, 10 million rows",
            large,
            f"1 million: {small.seconds:.3g} s, {small.gigabytes:.2f} GB",
            f"{time:.1f}x the time, {memory:.1f}x the memory",
            "at most 12x, 10x" + (", 6 GB" if name == "cancel" else ""),
            time <= 12 and memory <= 10 and (name != "cancel" or large.gigabytes < 6),
        )
