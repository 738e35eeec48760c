"""Reviews about one topic each, some touching a second and a few labelled wrongly."""

import re
from functools import cache
from itertools import product

import numpy as np
import pandas as pd

from data_gen.drawing import (
    DAYS,
    SECONDS_A_DAY,
    Generated,
    below,
    instants,
    numbered,
    pick,
    pick_evenly,
)
from data_gen.orders import ORDER_COUNT
from data_gen.sentences import ASIDES, NEUTRAL_REMARKS, OPENINGS, SENTENCES

REVIEW_COUNT = 5_070

TOPIC_SHARES = {"Content": 0.35, "Shipping": 0.28, "Price": 0.21, "PrintQuality": 0.16}
COMPLAINT_SHARES = {"Content": 0.25, "Shipping": 0.55, "Price": 0.45, "PrintQuality": 0.65}
TOPICS = list(TOPIC_SHARES)

ASIDE_SHARE = 0.11  # a second topic in passing: the main one is still plain
TWO_TOPIC_SHARE = 0.04  # a second topic at equal length: no reader could tell which is the main
WRONG_LABEL_SHARE = 0.03


def generate_reviews(
    seed: int, count: int = REVIEW_COUNT, order_count: int = ORDER_COUNT
) -> Generated:
    """Reviews in time order. The truth holds each one's `TrueTopic` and `IsMixed`."""
    rng = np.random.default_rng([seed, 2])
    topic = pick(rng, list(TOPIC_SHARES.values()), count)
    complains = rng.random(count) < np.array([COMPLAINT_SHARES[name] for name in TOPICS])[topic]
    mixing = rng.random(count)
    has_two_topics = mixing < TWO_TOPIC_SHARE
    is_mixed = mixing < TWO_TOPIC_SHARE + ASIDE_SHARE

    text = _texts(rng, topic, complains, has_two_topics, is_mixed & ~has_two_topics)
    label = np.where(rng.random(count) < WRONG_LABEL_SHARE, _other_topic(rng, topic), topic)
    rating = np.where(complains, 1, 4) + below(rng, 2, count)
    second = np.sort(below(rng, len(DAYS) * SECONDS_A_DAY // 60, count)) * 60
    rows = pd.DataFrame(
        {
            "ReviewId": numbered("R", np.arange(count), 5),
            "OrderId": numbered("O", np.sort(below(rng, order_count, count)), 6),
            "Rating": np.where(rng.random(count) < 0.1, 3, rating),
            "Text": pd.Series(text, dtype="str"),
            "Topic": pd.Categorical.from_codes(label, TOPICS),
            "CreatedAtUtc": instants(second),
        }
    )
    truth = {"TrueTopic": pd.Categorical.from_codes(topic, TOPICS), "IsMixed": is_mixed}
    return Generated(rows, pd.DataFrame(truth))


def _texts(
    rng: np.random.Generator,
    topic: np.ndarray,
    complains: np.ndarray,
    has_two_topics: np.ndarray,
    has_aside: np.ndarray,
) -> np.ndarray:
    count = len(topic)
    other = _other_topic(rng, topic)
    by_topic_and_mood = [patterns for name in TOPICS for patterns in SENTENCES[name]]
    main = _say(rng, by_topic_and_mood, 2 * topic + complains)
    more = _say(rng, by_topic_and_mood, 2 * np.where(has_two_topics, other, topic) + complains)
    says_more = (has_two_topics | (rng.random(count) < 0.45)) & _differ(main, more)
    opening = _say(rng, list(OPENINGS), complains)
    aside = _say(rng, [ASIDES[name] for name in TOPICS], other)
    remark = _say(rng, [NEUTRAL_REMARKS], np.zeros(count, dtype=int))
    return (
        np.where(rng.random(count) < 0.3, opening + " ", "")
        + main
        + np.where(says_more, " " + more, "")
        + np.where(has_aside, " " + aside, "")
        + np.where(rng.random(count) < 0.35, " " + remark, "")
    )


def _differ(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """False where two sentences begin alike, which would read as a stutter."""
    return first.astype("U8") != second.astype("U8")


def _other_topic(rng: np.random.Generator, topic: np.ndarray) -> np.ndarray:
    return (topic + 1 + below(rng, len(TOPICS) - 1, len(topic))) % len(TOPICS)


def _say(rng: np.random.Generator, groups: list[list[str]], group: np.ndarray) -> np.ndarray:
    """For each row, one sentence from the patterns of its group."""
    said = np.empty(len(group), dtype=object)
    for position, patterns in enumerate(groups):
        rows = group == position
        sentences = [sentence for pattern in patterns for sentence in _spell_out(pattern)]
        said[rows] = pick_evenly(rng, sentences, rows.sum())
    return said


@cache
def _spell_out(pattern: str) -> list[str]:
    choices = [part.split("|") for part in re.split(r"[{}]", pattern)]
    return ["".join(words) for words in product(*choices)]
