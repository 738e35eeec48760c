import doctest
import inspect
import os
import re
import signal
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from helpers import ROOT, shop

import bookstore_lab as lab
from bookstore_lab import InputError
from bookstore_lab.cli.commands import lab as program
from bookstore_lab.cli.options import OPTIONS
from bookstore_lab.files.outputs import write_all

MODULE = [sys.executable, "-m", "bookstore_lab"]


def imports(*arguments):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *MODULE[1:], *arguments],
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    return {line.split("|")[-1].strip().split(".")[0] for line in ran.stderr.splitlines()}


def test_help_imports_no_scientific_library():
    found = imports("cancel", "--help")
    assert "click" in found
    assert not found & {"numpy", "pandas", "sklearn", "scipy", "matplotlib", "pyarrow"}


def test_evaluate_imports_nothing_that_it_does_not_use(tmp_path):
    (tmp_path / "s.csv").write_text("y,p\n1,0.9\n0,0.1\n")
    found = imports(
        "evaluate", tmp_path / "s.csv", "--label=y", "--score=p", "--html", tmp_path / "p.html"
    )
    assert "numpy" in found
    assert not found & {"matplotlib", "sklearn"}


def test_cancel_prints_the_posts_tables_in_order_and_writes_nothing(run):
    lines = run("cancel").out.splitlines()
    titles = [line for line in lines if re.match(r"\d\. ", line)]
    subjects = ["split", "0.5", "confusion", "rule", "sweep", "decision", "Calibration"]
    assert all(subject in title for subject, title in zip(subjects, titles, strict=True))
    assert "picked" in lines[0]
    assert "could be luck" in " ".join(lines[lines.index("Verdict") :])
    assert max(map(len, lines)) <= 80
    assert all(line.isascii() and line.isprintable() for line in lines)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("cancel --orders gone.csv", ["gone.csv", "does not exist"]),
        ("cancel --label IsCanceled", ["'IsCanceled'", "'IsCancelled'"]),
        ("cancel --miss-cost -1", ["--miss-cost", "positive"]),
        ("cancel --false-alarm-cost nan", ["--false-alarm-cost"]),
        ("cancel --features ItemCount --miss-cost 4", ["--false-alarm-cost"]),
        ("cancel --capacity 5", ["--capacity", "share"]),
        ("cancel --seed -1", ["--seed"]),
        ("cancel --orders o.csv --seed 1", ["--seed", "generated"]),
        ("cancel --draws 1", ["--draws", "100"]),
        ("cancel --value 9 --miss-cost 4", ["two ways"]),
        ("cancel --miss-cost 2,5", ["--miss-cost", "2.5"]),
        ("evaluate s.csv --label y --score p --capacity 30/day", ["--time"]),
        ("cancel --no-such-option", ["--no-such-option"]),
        ("topics --suspects list.doc", ["list.doc", ".xlsx"]),
        ("topics --html same --save same", ["two outputs"]),
        ("evaluate s.csv --label y", ["--score"]),
    ],
)
def test_bad_usage_gets_one_message(run, command, words):
    assert run(command).refuses(*words)


def test_a_config_file_holds_options_and_the_command_line_wins(run, orders):
    orders.to_csv("o.csv", index=False)
    Path("c.toml").write_text(
        'orders = "o.csv"\nfeatures = ["ItemCount", "PaymentMethod"]\nrule = "ItemCount>3"\n'
        "false-alarm-cost = 5\nmiss_cost = 50\njson = true\ndraws = 0"
    )
    found = run("cancel --config c.toml --miss-cost 70").json
    assert found["features"] == ["ItemCount", "PaymentMethod"]
    assert found["baselines"]["nobody"]["cost"] == 70 * found["splits"]["test"]["positives"]
    assert found["baselines"]["everybody"]["cost"] == 5 * found["baselines"]["nobody"]["tn"]
    assert found["savings"]["rule"]["low"] is None
    Path("c.toml").write_text("capacity = 0.01\njson = true")
    found = run("cancel --config c.toml --features ItemCount --threshold 0.2").json
    assert found["decision"]["threshold"] == 0.2


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("mis_cost = 1", "'miss_cost'"),
        ("miss_cost = true", "--miss-cost"),
        ("label = [1, 2]", "'label'"),
        ("a b", "TOML"),
    ],
)
def test_a_bad_config_file(run, text, word):
    Path("c.toml").write_text(text)
    assert run("cancel --config c.toml").refuses(word)


def test_an_output_never_replaces_an_input(run, orders):
    orders.to_csv("cancel-sweep.csv", index=False)
    before = Path("cancel-sweep.csv").read_bytes()
    os.link("cancel-sweep.csv", "alias")
    for output in ("--html alias", "--save ./cancel-sweep.csv", "--out ."):
        assert run(f"cancel --orders cancel-sweep.csv {output}").refuses("also an input")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == dict.fromkeys(
        ["alias", "cancel-sweep.csv"], before
    )


@pytest.mark.parametrize(("failure", "raised"), [(OSError, InputError), (KeyboardInterrupt,) * 2])
def test_outputs_are_written_whole_or_not_at_all(tmp_path, failure, raised):
    def fail(file):
        file.write(b"half")
        raise failure

    (tmp_path / "a").write_text("old")
    with pytest.raises(raised):
        write_all([(tmp_path / "a", lambda file: file.write(b"new")), (tmp_path / "b", fail)])
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


@pytest.mark.slow
def test_long_work_shows_progress_and_stops_cleanly(tmp_path):
    command = [*MODULE, "replicate", "--seeds", "9999", "--out", tmp_path / "figures"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **streams) as process:
        assert any(line.startswith("Replicating") for line in process.stderr)
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does
        out, err = process.communicate(timeout=60)
    assert (process.returncode, out) == (130, "")
    assert err.strip() == "Stopped. No file was left half written."
    assert list(tmp_path.iterdir()) == []


def named_options(text):
    return set(re.findall(r"(?<![\w-])--([a-z][a-z-]*)", text))


def test_every_option_is_in_the_table_of_options_and_no_doc_names_another(run):
    real = {name.replace("_", "-") for name in OPTIONS}
    tables = (ROOT / "docs" / "commands.md").read_text()
    assert real - named_options(" ".join(re.findall(r"^\| (`.*?) \| ", tables, re.M))) == set()
    others = {"help", "order-count", "review-count", "start"}
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        assert named_options(page.read_text()) - real - others == set(), page


@pytest.mark.parametrize("command", ["cancel", "topics", "evaluate", "predict"])
def test_every_option_is_also_a_keyword(command):
    options = {parameter.name for parameter in program.commands[command].params}
    keywords = set(inspect.signature(getattr(lab, command)).parameters)
    assert options - keywords <= {"file", "config", "json", "out", "html", "save", "output"}


def test_help_keeps_the_lab_apart_from_own_data(run):
    text = run("cancel --help").out
    assert text.index("The lab:") < text.index("--seed") < text.index("Your own data:")
    assert text.index("Your own data:") < text.index("--orders FILE")
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", run("--help").out, re.M)
    assert sorted(listed) == sorted(program.commands)


def test_a_notebooks_plotting_backend_does_no_harm(tmp_path):
    inherited = os.environ | {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    subprocess.run([*MODULE, "cancel", "--draws=0", "--out", tmp_path], env=inherited, check=True)
    assert (tmp_path / "07-confusion-threshold.png").exists()


def test_a_second_run_leaves_no_stale_table(run):
    shop(600).to_csv("s.csv", index=False)
    command = "evaluate s.csv --label y --score risk --out found"
    run(command, "--false-alarm-cost", 3, "--miss-cost", 40)
    assert Path("found/evaluate-savings.csv").exists()
    Path("found/evaluate-notes.csv").write_text("the user's own")
    assert run(command).status == 0
    assert not Path("found/evaluate-savings.csv").exists()
    assert Path("found/evaluate-notes.csv").exists()


@pytest.mark.parametrize(
    "module",
    [
        "api.experiments",
        "api.evaluating",
        "api.using",
        "data.history",
        "data.splits",
        "data.customer_kfold",
    ],
)
def test_the_examples_in_the_docstrings(module):
    failed, tried = doctest.testmod(import_module(f"bookstore_lab.{module}"))
    assert tried and not failed
