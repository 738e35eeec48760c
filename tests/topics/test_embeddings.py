"""The tests marked slow download the real encoder, which takes 23 MB."""

import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import bookstore_lab as lab
from bookstore_lab.models.text import encoder

NAME = encoder.EXAMPLE


@pytest.fixture
def hub():
    pytest.importorskip("onnxruntime")
    return pytest.importorskip("huggingface_hub")


@pytest.fixture
def folder(hub, tmp_path):
    (tmp_path / "encoder").mkdir()
    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copyfile(hub.hf_hub_download(NAME, file), tmp_path / "encoder" / file.split("/")[-1])
    return tmp_path / "encoder"


def test_a_missing_extra_is_named(reviews, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    with pytest.raises(lab.InputError, match=r"bookstore-lab\[embeddings\]"):
        lab.topics(reviews, embeddings=NAME)


def test_a_missing_network_is_named(reviews, hub, monkeypatch):
    def offline(name, file):
        raise hub.errors.LocalEntryNotFoundError("no connection")

    monkeypatch.setattr(hub, "hf_hub_download", offline)
    with pytest.raises(lab.InputError, match=r"could not be downloaded.*network"):
        lab.topics(reviews, embeddings="some/encoder")


def test_a_folder_without_an_encoder_is_refused(reviews, hub, tmp_path):
    with pytest.raises(lab.InputError, match=r"holds no tokenizer\.json"):
        lab.topics(reviews, embeddings=tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(lab.InputError, match="cannot be run"):
        lab.topics(reviews, embeddings=tmp_path)
    with pytest.raises(lab.InputError, match="neither a folder nor"):
        lab.topics(reviews, embeddings=tmp_path / "absent")


def test_embeddings_are_refused_where_they_would_be_ignored(reviews):
    with pytest.raises(lab.InputError, match="no effect"):
        lab.topics(reviews, model=lab.topics_pipeline(), embeddings=NAME)
    with pytest.raises(lab.InputError, match="no saved sentence encoder"):
        lab.predict(lab.topics(reviews), reviews, embeddings=NAME)


@pytest.mark.slow
def test_texts_of_like_meaning_lie_close(hub):
    texts = ["The parcel came late.", "Delivery was slow.", "The plot is dull.", "word " * 5000]
    vectors = clone(lab.SentenceEmbedder(NAME)).fit_transform(texts)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.2


@pytest.mark.slow
def test_few_labels_go_further(hub, reviews):
    rows = reviews.assign(part=np.where(reviews.groupby("Topic").cumcount() < 8, "train", "test"))
    plain, helped = (lab.topics(rows, split="part", embeddings=name) for name in (None, NAME))
    assert helped.micro_accuracy.value > plain.micro_accuracy.value + 0.05
    assert "meaning__383" in helped.estimators["topics"][0].get_feature_names_out()


@pytest.mark.slow
def test_a_saved_model_finds_its_encoder_and_refuses_another(reviews, folder, tmp_path):
    result, path = lab.topics(reviews, embeddings=folder), tmp_path / "m"
    lab.save(result, path)
    assert path.stat().st_size < 1_000_000
    expected = result.estimators["topics"].predict_proba(reviews.Text[:20]).max(axis=1)
    for where in (None, NAME):
        found = lab.to_frame(lab.predict(path, reviews[:20], embeddings=where))
        np.testing.assert_allclose(found.probability, expected, atol=1e-5)
    tokenizer = folder / "tokenizer.json"
    tokenizer.write_bytes(tokenizer.read_bytes().replace(b'"parcel"', b'"parcelx"'))
    with pytest.raises(lab.InputError, match="checksum"):
        lab.predict(path, reviews)


@pytest.mark.slow
def test_a_script_that_the_encoder_does_not_know(hub, reviews):
    texts = ["ส่งของช้ามาก", "መጽሐፉ ጥሩ ነው", "Kargo çok geç geldi", "Great book ❤️👍👍👍"]
    assert encoder.load_encoder(NAME).cannot_read(texts).tolist() == [True, True, False, False]
    rows = [
        (f"{('Доставка была поздно', '快递太慢了')[n % 2]} {n}", "ab"[n % 2]) for n in range(80)
    ]
    rows = pd.DataFrame(rows, columns=["Text", "Topic"])
    with pytest.raises(lab.InputError, match="does not know the script"):
        lab.topics(rows, embeddings=NAME)
    mixed = lab.topics(pd.concat([reviews[["Text", "Topic"]], rows]), embeddings=NAME)
    assert any("script of 16.7%" in warning for warning in mixed.warnings)
    assert any("script" in warning for warning in lab.predict(mixed, rows).warnings)
