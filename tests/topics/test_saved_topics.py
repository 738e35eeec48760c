import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bookstore_lab as lab

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.mark.parametrize("version", [1, 2])
def test_a_saved_file_goes_on_giving_its_predictions(version):
    expected = pd.read_csv(FIXTURES / f"topics-v{version}.csv")
    rows = expected[["Text", "Rating"]]
    found = lab.to_frame(lab.predict(FIXTURES / f"topics-v{version}.model", rows))
    assert list(found) == list(expected)
    np.testing.assert_allclose(found.pop("probability"), expected.pop("probability"), atol=1e-6)
    assert found.astype(str).equals(expected.astype(str))


def test_predicting_needs_no_scikit_learn():
    code = (
        "import sys, bookstore_lab as lab\n"
        "print(lab.predict(*sys.argv[1:]))\n"
        "assert not {'sklearn', 'onnxruntime'} & set(sys.modules)"
    )
    files = [FIXTURES / "topics-v2.model", FIXTURES / "topics-v2.csv"]
    subprocess.run([sys.executable, "-c", code, *files], check=True, capture_output=True)


@pytest.mark.parametrize("version", [1, 2])
def test_texts_that_say_nothing_are_left_unclassified(version):
    texts = ["N/A", " null ", "?!", "", "qxzq jjvv!", "内容很好看!", "The parcel came late."]
    result = lab.predict(
        FIXTURES / f"topics-v{version}.model", pd.DataFrame({"Text": texts, "Rating": 3})
    )
    found = lab.to_frame(result)
    assert (
        found.predicted.isna().tolist() == found.probability.isna().tolist() == [True] * 6 + [False]
    )
    assert "Reviews with no known term, left unclassified: 2." in result.warnings


def test_a_term_of_one_text_is_not_saved(reviews, tmp_path):
    rows = reviews.astype({"Text": str}).assign(part=np.where(reviews.index < 80, "test", "train"))
    rows.loc[100, "Text"] += " Call 05559871234 or zqx@example.org"
    rows.loc[[101, 102], "Text"] += " zebra"
    lab.save(lab.topics(rows, split="part"), tmp_path / "m")
    vectorizers = json.loads(zipfile.ZipFile(tmp_path / "m").read("manifest.json"))["vectorizers"]
    terms = "|".join(term for vectorizer in vectorizers for term in vectorizer["terms"])
    assert "zebra" in terms and "zqx" not in terms and "987" not in terms


@pytest.mark.parametrize(
    "damage",
    [
        lambda manifest: manifest["classes"].pop(),
        lambda manifest: manifest["vectorizers"][0]["terms"].pop(),
        lambda manifest: manifest["vectorizers"][0]["analyzer"].update(tokenizer="other"),
        lambda manifest: manifest["vectorizers"][1]["analyzer"].update(longest=10**9),
        lambda manifest: manifest["scaling"].clear(),
    ],
)
def test_a_damaged_file_is_refused(damage, tmp_path):
    with zipfile.ZipFile(FIXTURES / "topics-v2.model") as old:
        entries = {name: old.read(name) for name in old.namelist()}
    damage(manifest := json.loads(entries["manifest.json"]))
    with zipfile.ZipFile(tmp_path / "m", "w") as new:
        for name, content in (entries | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    with pytest.raises(lab.InputError, match="damaged"):
        lab.predict(tmp_path / "m", FIXTURES / "topics-v2.csv")


def test_predict_keeps_classes_apart_that_differ_in_a_dot():
    rows = [(f"{('meadow', 'dirt')[n % 2]} {n}", ("Kır", "Kir")[n % 2]) for n in range(60)]
    rows = pd.DataFrame(rows, columns=["Text", "Topic"])
    result = lab.topics(rows)
    assert lab.predict(result, rows).accuracy == 1
    assert lab.predict(result, rows.assign(Topic="Kir")).accuracy == 0.5
