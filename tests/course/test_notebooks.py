"""The notebooks run, agree with the commands, and are committed in a state fit to read."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from pytest import approx

ROOT = Path(__file__).parents[2]


def read(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def text_of(notebook):
    return "\n".join(
        o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs(notebook)
    )


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Run a notebook in an empty folder. A last cell prints the expression `then` as JSON."""
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    (folder := tmp_path / "notebook").mkdir()

    def execute(name, then="0", allow_errors=False):
        notebook = read(name)
        last = nbformat.v4.new_code_cell(f"import json; print(json.dumps({then}, default=list))")
        notebook.cells.append(last)
        resources = {"metadata": {"path": folder}}
        NotebookClient(notebook, resources=resources, allow_errors=allow_errors).execute()
        assert not list(folder.iterdir()), "A notebook must write no file."
        printed = [o.text for o in outputs(notebook) if o.get("name") == "stderr"]
        assert not [text for text in printed if "Warning" in text]
        return notebook, json.loads(last.outputs[0].text)

    return execute


@pytest.mark.slow
def test_the_order_notebook_gives_the_figures_of_the_command(execute, run):
    _, found = execute(
        "cancel",
        "[split.orders, at_half.T.to_dict(), float(chosen), sweep.cost, decision.cost, "
        "bands.orders, bands.predicted, weights.to_dict()]",
    )
    sizes, at_half, chosen, sweep, costs, band_rows, predicted, weights = found
    report = run("cancel --json").json
    assert sizes == [part["rows"] for part in report["splits"].values()]
    for name, model in report["models"].items():
        ours = [at_half[name][key] for key in ("accuracy", "ROC-AUC", "PR-AUC")]
        assert ours == approx(
            [model["at_half"]["accuracy"], model["roc_auc"], model["pr_auc"]], abs=1e-4
        )
    assert chosen == report["decision"]["threshold"]
    assert sweep == [point["cost"] for point in report["sweep"] if 0 < point["threshold"] <= 0.5]
    options = report["baselines"]["rule"], report["decision"], report["baselines"]["nobody"]
    assert costs == [option["cost"] for option in options]
    bands = [band for model in report["models"].values() for band in model["calibration"]]
    assert band_rows == [band["rows"] for band in bands]
    assert predicted == approx([band["predicted"] for band in bands], abs=1e-4)
    assert weights == approx(report["weights"], abs=1e-3)


@pytest.mark.slow
def test_the_review_notebook_gives_the_figures_of_the_command(execute, run):
    confusion = "metrics.confusion_matrix(test.Topic, predicted).tolist()"
    _, (baseline, scores, table) = execute("topics", f"[baseline, scores, {confusion}]")
    report = run("topics --json").json
    keys = "micro_accuracy", "macro_accuracy", "log_loss", "log_loss_reduction"
    assert scores == approx([report[key] for key in keys], abs=5e-4)
    assert (baseline, table) == (approx(report["baseline_accuracy"]), report["confusion"])


@pytest.mark.slow
def test_the_solutions_pass_all_four_checks(execute, run):
    notebook, threshold = execute("solutions", "chosen")
    assert text_of(notebook).count("Correct:") == 4
    assert threshold == run("cancel --false-alarm-cost 10 --json").json["decision"]["threshold"]


@pytest.mark.slow
def test_every_starter_fails_its_check(execute):
    notebook, _ = execute("exercises", allow_errors=True)
    checked = [cell.outputs[-1] for cell in notebook.cells if "checks.check_" in cell.source]
    assert [output.get("ename") for output in checked] == ["NotYet"] * 4
    assert all(output.traceback[0].startswith("Not yet.") for output in checked)


def test_the_solutions_are_the_exercises_with_the_answers_filled_in():
    def shared(name):
        cells = [cell.source for cell in read(name).cells[1:]]
        return [s for s in cells if "checks.check_" not in s and not s.startswith("**Answer.**")]

    assert shared("exercises") == shared("solutions")
    assert not outputs(read("exercises"))


@pytest.mark.parametrize("name", ["cancel", "topics", "solutions"])
def test_committed_outputs_hold_no_error_warning_or_path(name):
    found = outputs(read(name))
    assert any("image/png" in output.get("data", {}) for output in found)
    assert not [o for o in found if o.output_type == "error" or o.get("name") == "stderr"]
    assert not re.search(r"site-packages|/tmp/|/home/|/Users/|\w:\\", text_of(read(name)))


def test_committed_outputs_are_up_to_date(cancelled, classified):
    areas = [f"{model.roc_auc:.3f}" for model in cancelled.models.values()]
    saving = cancelled.savings["rule"]
    for figure in [*areas, f"{saving.value:,.0f} TL (95% interval {saving.low:,.0f} to"]:
        assert figure in text_of(read("cancel"))
    assert f"{classified.log_loss:.3f}" in text_of(read("topics"))
    assert f"There are {classified.causes.wrong_label}." in text_of(read("solutions"))
