import io
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT

import bookstore_lab as lab

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.mark.parametrize("name", ["linear-v1", "trees-v1", "topics-v1", "lab-v2", "blend-v2"])
def test_saved_files_give_what_they_gave_when_written(name):
    """These fixtures must never be rewritten: they stand for the files that users have."""
    rows = pd.read_csv(FIXTURES / f"{name}.csv", keep_default_na=name.endswith("1"))
    first_added = list(rows).index("predicted" if "predicted" in rows else "probability")
    found = lab.predict(
        FIXTURES / f"{name}.model", rows.iloc[:, :first_added], reasons="reasons" in rows
    )
    tolerance = 1e-6 if "topics" in name else 1e-13
    pd.testing.assert_frame_equal(lab.to_frame(found), rows, rtol=tolerance, check_dtype=False)


def test_predicting_needs_no_scikit_learn(tmp_path):
    script = (
        "import sys; sys.modules['sklearn'] = None; import bookstore_lab as lab\n"
        "for kind in ('linear-v1', 'trees-v1', 'topics-v1', 'blend-v2'):\n"
        "    print(len(lab.to_frame(lab.predict(f'{kind}.model', f'{kind}.csv'))))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=FIXTURES, capture_output=True, text=True
    )
    assert ran.stdout.split() == ["30"] * 4, ran.stderr


def test_one_model_always_gives_the_same_bytes(cancelled, tmp_path):
    for name in "ab":
        lab.save(cancelled, tmp_path / name)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    "options", [{}, {"features": ["Warehouse", "IsFirstOrder"], "threshold": 0.1}]
)
def test_the_file_holds_no_customer_id_and_no_rare_value(orders, tmp_path, options):
    rows = orders.assign(Email=orders.OrderId.astype(str) + "@example.org")
    roles = {"customer": "CustomerId", "time": "OrderedAtUtc", "add_feature": "Email"}
    lab.save(lab.cancel(rows, draws=0, **roles, **options), tmp_path / "m")
    with zipfile.ZipFile(tmp_path / "m") as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode("latin-1").lower()
    assert "ist-1" in content
    assert not [value for value in {*rows.CustomerId, *rows.Email} if value.lower() in content]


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
            rewritten("manifest.json", lambda m: m.replace(b'"version": 1', b'"version": 3')),
            "newer",
        ),
    ],
    ids=range(7),
)
def test_a_bad_model_file(run, tmp_path, content, message):
    (tmp_path / "m").write_bytes(content)
    assert run("predict m", FIXTURES / "linear-v1.csv", "--output", "o.csv").refuses(message)
    assert not (tmp_path / "o.csv").exists()
