"""The examples in the docs run as they stand, and so do those of the first release."""

import re
import shlex
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT
from matplotlib import pyplot


def follow(page, run):
    """Run a page's code blocks in order. Returns the names that its Python code made."""
    names = {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.S):
        if language == "toml":
            Path("shop.toml").write_text(code)
        elif language == "python":
            exec(code, names)
        for line in code.replace("\\\n", "").splitlines() if language == "sh" else ():
            program, *arguments = shlex.split(line)
            if program == "bookstore-lab":
                ran = run("", *arguments)
                assert ran.status == 0, ran.err
            else:
                subprocess.run(line, shell=True, check=True)
    pyplot.close("all")
    return names


@pytest.mark.slow
def test_the_examples_of_the_first_release(run):
    names = follow(ROOT / "tests" / "fixtures" / "examples-0.1.0.md", run)
    flagged = pd.read_excel("flagged.xlsx", engine="openpyxl")
    assert (len(flagged), len(names["flagged"])) == (500, 100)
    assert 0.1 < flagged.flagged.mean() < 0.4
    assert names["judged"].decision.threshold == pytest.approx(3 / 43, abs=0.03)


@pytest.mark.slow
def test_the_own_data_page_ends_in_tomorrows_list(run):
    follow(ROOT / "docs" / "your-own-data.md", run)
    listed = pd.read_excel("calls.xlsx", engine="openpyxl")
    assert sorted(listed["rank"][listed.flagged]) == [1, 2, 3, 4, 5]
    assert listed.reasons[listed.flagged].notna().all()


@pytest.mark.slow
def test_the_python_page(run):
    names = follow(ROOT / "docs" / "python.md", run)
    assert names["area"] == pytest.approx(names["result"].models["logistic"].roc_auc)
    assert list(names["compared"].models) == ["logistic", "forest"]
