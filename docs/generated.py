"""Every number in the README and docs/ that comes from the lab. `make docs` puts them in place."""

import contextlib
import inspect
import io
import re
import textwrap
from functools import cache
from pathlib import Path

import bookstore_lab as lab
from bookstore_lab.models import pipelines
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.render.report import sections
from bookstore_lab.render.wording import cell
from bookstore_lab.teaching import post
from bookstore_lab.teaching.pitfalls import run_pitfall
from data_gen import generate_orders

DOCS = Path(__file__).resolve().parent
FIRST_LESSON = DOCS / "course" / "1-accuracy.md"

cancel, topics, replicate = cache(lab.cancel), cache(lab.topics), cache(lab.replicate)


def say(text):
    print(textwrap.fill(text, 100, break_on_hyphens=False))


def table(headers, rows):
    print()
    for row in [headers, ["---"] * len(headers), *rows]:
        print("|", " | ".join(str(value).replace("\\", "\\\\") for value in row), "|")
    print()


def show(section, sentence=True):
    if section.rows:
        styles = [style for _, style in section.columns]
        table(
            [header for header, _ in section.columns],
            [map(cell, row, styles) for row in section.rows],
        )
    if sentence:
        say(section.sentence)


def part(result, name, sentence=True):
    show(next(section for section in sections(result) if section.name == name), sentence)


def pitfall(name):
    show(run_pitfall(name))


def headline_figures():
    names = ["logistic accuracy at 0.5", "logistic ROC-AUC", "trees ROC-AUC", "chosen threshold"]
    names += ["saving over nobody, TL", "saving over the rule, TL"]
    names += ["topics micro accuracy", "topics macro accuracy"]
    rows = []
    for f in replicate().figures:
        if f.name in names:
            shown = f.post, f.default, f.median, (f.low, f.high)
            theirs, ours, median, ends = (cell(v, post.FIGURES[f.name].format) for v in shown)
            rows.append([f.name, theirs, ours, f"{median} ({ends})"])
    fresh = f"{replicate().seeds} fresh seeds: median (95% range)"
    table(["", "The post", f"Our picked seed, {DEFAULT_SEED}", fresh], rows)


def _seeds_won():
    held = replicate().seeds_where
    return (
        f"The model beats flagging nobody in {held('the model beats flagging nobody')} of these "
        f"seeds. It beats the simple rule in {held('the model beats the rule')}."
    )


def seeds_won():
    say(f"We tried {replicate().seeds} fresh seeds, which nobody picked. {_seeds_won()}")


def replication_finding():
    area = next(f for f in replicate().figures if f.name == "logistic ROC-AUC")
    say(
        "The post reports one random sample of its shop, and that sample was a favourable one. "
        f"Over {replicate().seeds} fresh seeds of our generator, logistic ROC-AUC has a median of "
        f"{area.median:.3f} (95% range {area.low:.3f} to {area.high:.3f}), where the post has "
        f"{area.post:.3f}. {_seeds_won()} Our generator takes its cancellation "
        "formula from the series' own generator, which gives similar results on other seeds."
    )


def accuracy_guess():
    counts = cancel().models["logistic"].at_half
    say(
        f"**Guess.** A model is {counts.accuracy:.1%} accurate on {counts.rows:,} orders. "
        f"Of these, {counts.positives} were cancelled. How many cancellations does it catch?"
    )


def best_possible():
    rows, truth = generate_orders(DEFAULT_SEED, 1_000_000)
    found = lab.evaluate(rows.IsCancelled, truth.CancelChance, draws=0).models["score"]
    say(
        "Our generator knows the true risk of each order, and no model can know more. Over a "
        f"million orders, even the true risk has a ROC-AUC of only {found.roc_auc:.2f}. Most "
        "cancellations simply cannot be predicted."
    )


def suspects_found():
    counts = topics(suspects=True).suspects.against_truth
    say(
        f"The list holds {counts.flagged} of all {counts.rows:,} reviews, and {counts.tp} of those "
        f"really have a wrong label. It misses {counts.fn} other wrong labels."
    )


def code_in(text):
    return re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def run_lesson(text):
    """Run a lesson's code as a student would, and return what each block prints."""
    builds_on_first = "Run the code of [lesson 1]" in text
    earlier = code_in(FIRST_LESSON.read_text(encoding="utf-8")) if builds_on_first else []
    names, printed = {}, []
    for block in earlier + code_in(text):
        with contextlib.redirect_stdout(io.StringIO()) as stream:
            exec(block, names)
        printed.append("\n".join(line.rstrip() for line in stream.getvalue().splitlines()))
    return printed[len(earlier) :]


_run_once = cache(run_lesson)


def output():
    """What the Python block above this place prints."""
    import cog  # This module exists only while cog is running.

    text = Path(cog.inFile).read_text(encoding="utf-8")
    above = code_in("\n".join(text.splitlines()[: cog.firstLineNum]))
    print(f"```text\n{_run_once(text)[len(above) - 1]}\n```")


def source(thing):
    """A link to the line where a function or a class of ours begins."""
    thing = inspect.unwrap(thing)
    path = Path(inspect.getsourcefile(thing)).resolve().relative_to(DOCS.parent)
    return f"[`{thing.__name__}`](../{path.as_posix()}#L{inspect.getsourcelines(thing)[1]})"


def ml_net_table():
    features, text = source(pipelines.order_features), source(lab.topics_pipeline)
    rows = [
        ("Load", "`LoadFromTextFile`", "`pd.read_csv`", _file("files/reading.py")),
        ("The customer's history", "none", "`groupby`, `rank`", source(lab.add_history)),
        (
            "Split by customer",
            "`TrainTestSplit` with a sampling key",
            "ML.NET's hash, in place of `GroupShuffleSplit`",
            source(lab.split_by_customer),
        ),
        ("Categories", "`OneHotEncoding`", "`OneHotEncoder`", features),
        ("Scale", "`NormalizeMeanVariance`", "`StandardScaler`", features),
        ("Join the columns", "`Concatenate`", "`ColumnTransformer`", features),
        (
            "Logistic model",
            "`LbfgsLogisticRegression`",
            "`LogisticRegression`",
            source(lab.logistic_pipeline),
        ),
        ("Trees", "`FastTree`", "`HistGradientBoostingClassifier`", source(lab.trees_pipeline)),
        ("Train", "`Fit`", "`fit`", _file("models/fitting.py")),
        (
            "Score",
            "`Transform`, `Probability`",
            "`predict_proba`",
            _lesson("1-accuracy", "models/fitting.py"),
        ),
        (
            "Confusion matrix",
            "`ConfusionMatrix`",
            "`confusion_matrix`",
            _lesson("1-accuracy", "metrics/counts.py"),
        ),
        (
            "ROC-AUC, PR-AUC",
            "`BinaryClassification.Evaluate`",
            "`roc_auc_score`, `average_precision_score`",
            _lesson("2-ranking", "metrics/scores.py"),
        ),
        (
            "Threshold",
            "none",
            "a loop, or `TunedThresholdClassifierCV`",
            _lesson("3-threshold", "metrics/sweep.py"),
        ),
        (
            "Calibration",
            "none",
            "`pd.cut`, `groupby`",
            _lesson("4-calibration", "metrics/calibration.py"),
        ),
        ("Text", "`FeaturizeText`", "two `TfidfVectorizer`s", text),
        ("Topic model", "a maximum entropy trainer", "`LogisticRegression`", text),
        (
            "Micro and macro accuracy",
            "`MulticlassClassification.Evaluate`",
            "`accuracy_score`, `balanced_accuracy_score`",
            _lesson("5-topics", "metrics/multiclass.py"),
        ),
        (
            "Compare models",
            "`CrossValidate`",
            "`cross_validate(cv=...)`",
            source(lab.CustomerKFold),
        ),
        (
            "Keep a model",
            "`Model.Save`, `Model.Load`",
            "our own file format",
            _file("models/model_file.py"),
        ),
    ]
    table(["Step", "ML.NET", "pandas and scikit-learn", "Where"], rows)


def _file(path):
    return f"[{path}](../bookstore_lab/{path})"


def _lesson(name, path):
    return f"[lesson {name[0]}](course/{name}.md#in-code), {_file(path)}"
