"""Whole processes, as users run them: with intervals and every input check."""

import json
import os
import subprocess
import sys

from benchmarks.timing import LAB, ROOT, process, report, report_ratio, side_by_side

PORT_FILE = ROOT.parent / "shared" / "baseline" / "plain_port.py"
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


def big_topics(folder):
    path = made(folder, "texts", 100_000)
    ours = [*LAB, "topics", "--reviews", path, "--split=Part", "--json"]
    port, *runs = side_by_side(
        process(*PORT, "topics", path), process(*ours), process(*ours, "--text=Text"), rounds=1
    )
    theirs = float(port.output.split("micro")[-1].split()[0])
    for name, run in zip(("fixed C", "choosing C"), runs, strict=True):
        accuracy = json.loads(run.output)["micro_accuracy"]
        work = f"`topics`, 100,000 texts, {name}: accuracy {accuracy:.4f} against {theirs:.4f}"
        report_ratio(work, run, "port", port, 2, accuracy >= theirs, ", as accurate")


def evaluate(folder):
    path = made(folder, "scores", 100_000)
    (port,) = side_by_side(process(*PORT, "evaluate", path), rounds=1)
    (ours,) = side_by_side(process(*LAB, "evaluate", path, *SCORED), rounds=5)
    report_ratio("`evaluate`, 100,000 rows, 1,000 draws", ours, "port", port, 30)


def page(folder):
    python = ROOT / ".venv-evidently" / "bin" / "python"  # it needs an older pandas
    subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "evidently", "pandas<3"],
        check=True,
        stdout=sys.stderr,
    )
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
