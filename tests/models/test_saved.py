import io
import json
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import bookstore_lab as lab

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("kind", ["linear", "trees", "topics"])
def test_version_1_files_give_what_they_gave_when_written(kind):
    """These fixtures must never be rewritten: they stand for the files that users have."""
    rows = pd.read_csv(FIXTURES / f"{kind}-v1.csv")
    found = lab.to_frame(lab.predict(FIXTURES / f"{kind}-v1.model", rows.iloc[:, :-2]))
    pd.testing.assert_frame_equal(found, rows, atol=1e-6, check_dtype=False)


def test_predicting_needs_no_scikit_learn(tmp_path):
    script = (
        "import sys; sys.modules['sklearn'] = None; import bookstore_lab as lab\n"
        "for kind in ('linear', 'trees', 'topics'):\n"
        "    print(len(lab.to_frame(lab.predict(f'{kind}-v1.model', f'{kind}-v1.csv'))))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=FIXTURES, capture_output=True, text=True
    )
    assert ran.stdout.split() == ["30", "30", "30"], ran.stderr


def test_the_file_holds_no_ids_and_is_the_same_each_time(cancelled, tmp_path):
    for name in "ab":
        lab.save(cancelled, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    with zipfile.ZipFile(tmp_path / "a") as archive:
        manifest = archive.read("manifest.json").decode()
        assert sum(entry.file_size for entry in archive.infolist()) < 10_000
    assert "C0" not in manifest
    assert json.loads(manifest)["costs"] == {"false_alarm": 3, "miss": 40, "currency": "TL"}


def rewritten(entry, change):
    copy = io.BytesIO()
    with zipfile.ZipFile(FIXTURES / "linear-v1.model") as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == entry else old.read(name))
    return copy.getvalue()


def array_file(array):
    np.save(file := io.BytesIO(), array, allow_pickle=True)
    return lambda _: file.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ((FIXTURES / "trees-v1.model").read_bytes()[:-40], "truncated"),
        (b"", "not a bookstore-lab model"),
        (b"a,b\n1,2\n", "not a bookstore-lab model"),
        (rewritten("manifest.json", lambda _: b"[]"), "not a bookstore-lab model"),
        (rewritten("weights.npy", array_file(np.array([{}], object))), "damaged"),
        (rewritten("weights.npy", array_file(np.zeros(99))), "damaged"),
        (
            rewritten("manifest.json", lambda m: m.replace(b'"version": 1', b'"version": 2')),
            "newer",
        ),
    ],
    ids=range(7),
)
def test_a_bad_model_file(run, tmp_path, content, message):
    (tmp_path / "m").write_bytes(content)
    assert run("predict m", FIXTURES / "linear-v1.csv", "--output", "o.csv").refuses(message)
    assert not (tmp_path / "o.csv").exists()
