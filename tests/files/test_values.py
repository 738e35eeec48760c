import numpy as np
import pandas as pd
import pytest

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.reading import read_table
from bookstore_lab.files.times import read_times
from bookstore_lab.files.values import read_categories, read_feature, read_ids, read_labels
from bookstore_lab.words import words

NAN = float("nan")


def column(values, **options):
    return read_table(pd.DataFrame({"x": values}), ["x"], FileFormat(**options))["x"]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        (["1.234,50", "0,15", "1.000"], [1234.5, 0.15, 1000]),
        (["1,234.50", "1,000", "-3"], [1234.5, 1000, -3]),
        (["1\u00a0234,5", " 7 "], [1234.5, 7]),
        (["NA", "NULL", "", "2"], [NAN, NAN, NAN, 2]),
        (["15%", "1.1%", "%20"], [0.15, 0.011, 0.2]),
        (["440 TL", "(12.5)", "3-", "−1", "1e-3"], [440, -12.5, -3, -1, 0.001]),
    ],
)
def test_numbers(typed, numbers):
    np.testing.assert_array_equal(read_numbers(column(typed)), numbers)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["1", "12x", "3"], r"row 2 \('12x'\)"),
        (["1.5", "inf", "3"], "row 2"),
        (["1.5", "2.5", "3,5"], "row 3"),
        (["1,234", "5"], "--decimal"),
        (["$5", "€5"], "currency"),
        (["true"] * 150 + ["ture"], "row 151"),
    ],
)
def test_a_bad_number_is_named_and_not_turned_into_a_category(typed, message):
    with pytest.raises(InputError, match=message):
        read_feature(column(typed))


def test_the_decimal_option_settles_it():
    assert read_numbers(column(["1.234"], decimal=",")) == 1234
    assert read_numbers(column(["1,234"], decimal=",")) == 1.234


def test_categories_ignore_case_and_spaces_and_keep_na():
    found = read_categories(
        column([" creditcard", "CREDITCARD.", "CreditCard", "CreditCard", "NA"])
    )
    assert found.tolist() == ["CreditCard"] * 4 + ["NA"]


@pytest.mark.parametrize("typed", [["NA", "IST", "NA"], ["007", "07", "7"], ["yes", "no", "maybe"]])
def test_these_are_categories(typed):
    assert read_feature(column(typed)).tolist() == typed


def test_spellings_of_yes_and_no():
    typed = ["TRUE", "True", "yes", "1", " false", "No", "0"]
    assert read_labels(column(typed), None).tolist() == [True] * 4 + [False] * 3
    assert read_feature(column(typed)).tolist() == [1] * 4 + [0] * 3
    assert read_labels(column(typed), "0").tolist() == [False] * 4 + [True] * 3


def test_ids_stay_text():
    codes, ids = read_ids(column(["7", "07", "007", "7 ", "", "NULL", "7.0"]))
    assert ids.to_pylist() == ["007", "07", "7"]
    assert codes.tolist() == [2, 1, 0, 2, -1, -1, 2]


@pytest.mark.parametrize(
    ("typed", "options", "times"),
    [
        (
            ["2020-10-25T02:30+02:00", "2020-10-25T02:10+01:00"],
            {},
            ["2020-10-25T00:30", "2020-10-25T01:10"],
        ),
        (["29.01.2025", "1.3.2025", "02.03.2025"], {}, ["2025-01-29", "2025-03-01", "2025-03-02"]),
        (["1/29/25 12:05 AM", "3/1/25 1:00 PM"], {}, ["2025-01-29T00:05", "2025-03-01T13:00"]),
        (
            ["2025/03/01 08:00:01.5", "5 Mar 2025", "20250306"],
            {},
            ["2025-03-01T08:00:01.5", "2025-03-05", "2025-03-06"],
        ),
        (["13.01.2025 10:00 -05:30", ""], {}, ["2025-01-13T15:30", "NaT"]),
        (["01/02/2025"], {"date_format": "%m/%d/%Y"}, ["2025-01-02"]),
        (["01/02/2025"], {"date_format": "%d/%m/%Y %H:%M"}, ["2025-02-01"]),
        (["45658.5"], {"date_format": "excel"}, ["2025-01-01T12:00"]),
        (["1735689600"], {"date_format": "unix"}, ["2025-01-01"]),
    ],
)
def test_times(typed, options, times):
    np.testing.assert_array_equal(read_times(column(typed, **options)), np.array(times, "M8[us]"))


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["1.3.2025", "02.03.2025"], "--date-format"),
        (["29.01.2025", "28.01.2025", "01.30.2025"], "row 3"),
        (["2025-01-01", "2025-02-30"], "row 2"),
        (["2025-01-01T10:00Z", "2025-01-01T10:00"], "zone"),
        (["March 2025"], "row 1"),
        (["1735689600"], "unix"),
    ],
)
def test_doubtful_times_are_refused(typed, message):
    with pytest.raises(InputError, match=message):
        read_times(column(typed))


def test_words_in_any_script():
    assert words("किताब अच्छी है") == ["किताब", "अच्छी", "है"]
    assert words("İade IŞIK") == words("iade ışık") == ["iade", "işik"]
    assert words("好书, A1!") == ["好", "书", "a1"]
    assert words("cafe\u0301") == words("CAFÉ")
    assert words("?! 👍") == []


def test_two_digit_years_in_front_are_not_taken_for_days():
    with pytest.raises(InputError, match="start with the year"):
        read_times(column(["24-11-05", "24-11-29", "24-12-01"]))
    assert read_times(column(["05-11-24", "29-11-24"]))[0] == np.datetime64("2024-11-05")
    told = read_times(column(["24-11-05"], date_format="%y-%m-%d"))
    assert told[0] == np.datetime64("2024-11-05")
