"""Topics: accuracy, routing and speed, on Banking77 and on texts outside English."""

import gettext
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks.commands import PORT
from benchmarks.timing import LAB, SHARED, process, report, report_ratio, side_by_side

ENCODER = "Xenova/all-MiniLM-L6-v2"
OWN_COLUMNS = ["--text=Text", "--split=Part", "--json"]
CATALOGUES = Path("/usr/share/locale")
# No setting was chosen on these languages. A message's class is the program that it belongs to.
PROGRAMS = ["git", "coreutils", "gtk30", "glib20", "gnupg2", "libc", "bash", "dpkg", "tar", "wget"]
SMALL_SETS = ["bg", "cs", "id", "zh_TW", "el"]
LARGE_SET = ["bg", "ca", "cs", "da", "el", "hu", "id", "it", "nl", "pt_BR", "ro", "sr", "zh_TW"]
FRESH_SPLITS = 30


def banking77():
    parts = [
        pd.read_csv(SHARED / "data" / f"banking77_{part}.csv").assign(Part=part)
        for part in ("train", "test")
    ]
    return pd.concat(parts, ignore_index=True).set_axis(["Text", "Topic", "Part"], axis=1)


def messages(languages, programs):
    """The translated messages of programs on this computer."""
    rows = []
    for language in languages:
        for program in programs:
            found = gettext.translation(program, CATALOGUES, [language], fallback=True)
            rows += [(text, program) for key, text in getattr(found, "_catalog", {}).items() if key]
    rows = pd.DataFrame(rows, columns=["Text", "Topic"], dtype=object).drop_duplicates("Text")
    return rows[[any(map(str.isalpha, text)) and len(text) > 4 for text in rows.Text]]


def with_the_ports_split(rows, path):
    test = train_test_split(np.arange(len(rows)), test_size=0.2, random_state=7)[1]
    parts = np.where(np.isin(np.arange(len(rows)), test), "test", "train")
    rows.assign(Part=parts).to_csv(path, index=False, quoting=1)
    return path


def topics(path, *options):
    return process(*LAB, "topics", "--reviews", path, *options)


def accuracy(run):
    if run.output.startswith("{"):
        return json.loads(run.output)["micro_accuracy"]
    return float(run.output.split("micro")[-1].split()[0])


def too_few(rows, count):
    if len(rows) < count:
        print(f"Skipped a row: {CATALOGUES} holds too few translations.", file=sys.stderr)
    return len(rows) < count


def banking(folder):
    """All the training texts, and the share answered at 98% precision."""
    banking77().to_csv(path := folder / "banking77.csv", index=False)
    encoder = f"--embeddings={ENCODER}"
    for name, options, least, share in [
        ("TF-IDF", [], 0.915, 0.78),
        ("embeddings", [encoder], 0.937, 0.85),
    ]:
        run = topics(path, *OWN_COLUMNS, *options, "--min-precision=0.98")()
        routing = json.loads(run.output)["routing"]
        answered, precision = routing["share"]["value"], routing["precision"]["value"]
        if options:  # The minute is for the model alone, without the threshold.
            run = topics(path, *OWN_COLUMNS, *options)()
        report(
            f"Banking77, {name}",
            f"accuracy {accuracy(run):.4f}" + f" in {run.seconds:.0f} s" * bool(options),
            "fine-tuned BERT, in the data set's paper: 0.937",
            "",
            f"{least}" + ", under 60 s" * bool(options),
            accuracy(run) >= least and (not options or run.seconds < 60),
        )
        found = f"{answered:.1%} answered, {precision:.1%} of them right"
        met = answered >= share and precision >= 0.98
        report(f"Banking77, {name}, 98% promised", found, "", "", f"{share:.0%}", met)


def few_labels(_folder):
    import bookstore_lab as lab

    rows, found = banking77(), []
    train, test = rows[rows.Part == "train"], rows[rows.Part == "test"]
    for seed in range(10, 13):
        few = pd.concat([train.groupby("Topic").sample(10, random_state=seed), test])
        results = [
            lab.topics(few, text="Text", split="Part", embeddings=e) for e in (ENCODER, None)
        ]
        found.append([result.micro_accuracy.value for result in results])
    helped, plain = np.array(found).T
    report(
        "Banking77, ten texts a class, embeddings, 3 samples",
        f"accuracy {helped.mean():.3f} ({helped.min():.3f} to {helped.max():.3f})",
        f"TF-IDF: {plain.mean():.3f}",
        "",
        "0.85",
        helped.mean() >= 0.85,
    )


def promise(_folder):
    """The whole command, on fresh samples of ten of Banking77's classes, so that it is quick."""
    import bookstore_lab as lab

    rows, kept = banking77(), []
    for seed in range(FRESH_SPLITS):
        rng = np.random.default_rng(seed)
        some = rows[rows.Topic.isin(rng.choice(rows.Topic.unique(), 10, replace=False))]
        some = some.assign(Part=np.where(rng.random(len(some)) < 0.2, "test", "train"))
        routing = lab.topics(some, split="Part", min_precision=0.98, draws=0).routing
        if routing.precision:
            kept.append(routing.precision.value >= 0.98)
    _report_promise("`topics`, ten classes", kept, FRESH_SPLITS)

    # Many more splits, from one model's scores for the rows that it has not seen.
    taught = rows.sample(frac=0.3, random_state=0)
    unseen = rows.drop(taught.index)
    pipeline = lab.topics_pipeline(100).fit(taught.Text, taught.Topic)
    chances = pipeline.predict_proba(unseen.Text)
    scored = unseen.assign(Guess=pipeline.classes_[chances.argmax(1)], Sure=chances.max(1))
    roles, kept = {"label": "Topic", "predicted": "Guess", "score": "Sure", "split": "Part"}, []
    for seed in range(500):
        parts = np.random.default_rng(seed).choice(
            ["validation", "test"], len(scored), p=[0.8, 0.2]
        )
        found = lab.evaluate(scored.assign(Part=parts), min_precision=0.98, draws=0, **roles)
        if found.routing.precision:
            kept.append(found.routing.precision.value >= 0.98)
    _report_promise("`evaluate`, all classes", kept, 500)


def _report_promise(name, kept, splits):
    work = f"98% promised, {splits} fresh splits of Banking77, {name}"
    held = f"held in {sum(kept)} of the {len(kept)} with a threshold"
    report(work, held, "", f"{np.mean(kept):.1%}", "90%", np.mean(kept) >= 0.9)


def other_languages(folder):
    """Short texts in three or four uneven classes, on the port's own split."""
    for language in SMALL_SETS:
        if too_few(rows := messages([language], PROGRAMS[:4]), 1_000):
            continue
        path = with_the_ports_split(rows, folder / f"{language}.csv")
        theirs = accuracy(process(*PORT, "topics", path)())
        ours = accuracy(topics(path, *OWN_COLUMNS)())
        work = f"`topics`, {len(rows):,} messages in `{language}`"
        report(work, f"{ours:.3f}", f"port: {theirs:.3f}", "", "as accurate", ours >= theirs)


def big_topics(folder):
    if too_few(rows := messages(LARGE_SET, PROGRAMS), 100_000):
        return
    path = with_the_ports_split(rows.sample(100_000, random_state=0), folder / "messages.csv")
    port, *runs = side_by_side(
        process(*PORT, "topics", path),
        topics(path, *OWN_COLUMNS[1:]),
        topics(path, *OWN_COLUMNS),
        rounds=1,
    )
    for name, run in zip(("fixed C", "choosing C"), runs, strict=True):
        ours, theirs = accuracy(run), accuracy(port)
        work = f"`topics`, 100,000 texts, {name}: accuracy {ours:.4f} against {theirs:.4f}"
        report_ratio(work, run, "port", port, 2, ours >= theirs, ", as accurate")
