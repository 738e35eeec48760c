import numpy as np
import pandas as pd
import pytest

import bookstore_lab as lab
from bookstore_lab.options import DEFAULT_SEED
from data_gen import generate_reviews


def test_row_order_changes_nothing(reviews):
    assert lab.to_dict(lab.topics(reviews)) == lab.to_dict(lab.topics(reviews[::-1]))


def test_c_and_the_weights_never_see_the_test_rows(reviews):
    reviews["part"] = np.where(reviews.index < 100, "test", "train")
    changed = reviews.assign(Topic=reviews.Topic.where(reviews.index >= 100, "Price"))
    before, after = (lab.topics(rows, text="Text", split="part") for rows in (reviews, changed))
    assert before.c == after.c
    assert (before.model.scorer.weights == after.model.scorer.weights).all()


@pytest.mark.parametrize(
    "phrases",
    [("किताब अच्छी है", "डिलीवरी देर से"), ("内容很好看", "快递太慢了"), ("İADE ETTİM", "ışık güzel")],
)
def test_two_classes_in_any_script(phrases):
    rows = pd.DataFrame(
        [(f"{phrases[n % 2]} {n}", "ab"[n % 2]) for n in range(80)], columns=["Text", "Topic"]
    )
    assert lab.topics(rows).micro_accuracy.value == 1


def test_rare_and_unseen_classes_are_named(reviews):
    reviews = reviews.astype({"Topic": str}).assign(
        part=np.where(reviews.index < 100, "test", "train")
    )
    reviews.loc[:2, "Topic"], reviews.loc[399, "Topic"] = "Returns", "Gifts"
    result = lab.topics(reviews, text="Text", split="part")
    assert "Classes with only one example: 'Gifts'." in result.warnings
    assert any("only in the test rows" in w and "'Returns'" in w for w in result.warnings)
    assert result.confusion.per_class[result.classes.index("Returns")].recall == 0


def test_no_usable_word(reviews):
    with pytest.raises(lab.InputError, match="no usable word"):
        lab.topics(reviews.assign(Text="?!"))


def test_a_feature_beside_the_text_is_used_and_checked_for_leaks(reviews):
    with_rating = lab.topics(reviews, add_feature="Rating")
    assert with_rating.log_loss != lab.topics(reviews).log_loss
    with pytest.raises(lab.InputError, match="gives the answer away"):
        lab.topics(reviews.assign(Desk=reviews.Topic), add_feature="Desk")


def test_suspects_are_mostly_truly_mislabelled(classified):
    rows, truth = generate_reviews(DEFAULT_SEED)
    listed = lab.to_frame(classified.suspects)
    true_topic = listed.ReviewId.map(truth.TrueTopic.astype(str).set_axis(rows.ReviewId))
    wrong = listed.Topic != true_topic
    assert wrong[:100].mean() == classified.suspects.top_hundred >= 0.9
    assert wrong.mean() == classified.suspects.against_truth.precision
    assert wrong.sum() / (rows.Topic != truth.TrueTopic).sum() > 0.8
    assert (listed.suggested == true_topic)[:100].mean() >= 0.9


def test_texts_with_no_word_neither_teach_nor_test(reviews):
    nothing = np.where(reviews.index % 8, "!", "N/A")
    emptied = lab.topics(
        reviews.assign(Text=reviews.Text.astype(str).where(reviews.index % 4 > 0, nothing))
    )
    without = lab.topics(reviews[reviews.index % 4 > 0])
    assert (emptied.splits, emptied.log_loss) == (without.splits, without.log_loss)
    assert "100 rows are left out" in emptied.warnings[0]


def test_a_run_says_when_the_preset_is_off(reviews):
    assert lab.topics(reviews).notes == ()
    assert "preset is off" in repr(lab.topics(reviews, text="Text"))


def test_c_follows_the_noise_in_the_labels(reviews):
    noise = reviews.assign(Topic=np.random.default_rng(0).permutation(reviews.Topic))
    unsure, sure = lab.topics(noise, text="Text"), lab.topics(reviews, text="Text")
    assert unsure.c <= 0.3 < 10 <= sure.c
    assert "more than luck" in sure.verdict and "more than luck" not in unsure.verdict


def test_punctuation_can_tell_classes_apart():
    rows = [(f"item {n} {('fine?', 'fine!')[n % 2]}", "ab"[n % 2]) for n in range(100)]
    assert lab.topics(pd.DataFrame(rows, columns=["Text", "Topic"])).micro_accuracy.value == 1


def test_texts_that_share_no_whole_word():
    rows = [(("kitap", "kargo")[n % 2] + str(n), "ab"[n % 2]) for n in range(60)]
    assert lab.topics(pd.DataFrame(rows, columns=["Text", "Topic"])).micro_accuracy.value == 1


def test_texts_that_share_nothing_are_refused():
    rows = pd.DataFrame({"Text": [chr(0x4E00 + n) for n in range(60)], "Topic": ["a", "b"] * 30})
    for own_columns in ({}, {"text": "Text"}):
        with pytest.raises(lab.InputError, match="two training texts"):
            lab.topics(rows, **own_columns)
