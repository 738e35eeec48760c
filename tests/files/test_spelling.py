from dataclasses import asdict

import numpy as np
import pytest

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.numbers import read_numbers, read_typed_number
from bookstore_lab.files.reading import read_table
from bookstore_lab.files.times import holds_times, read_times
from bookstore_lab.files.values import read_classes, read_feature, read_labels
from bookstore_lab.words import match_names


@pytest.fixture
def table(tmp_path):
    def read(*lines, **options):
        (tmp_path / "a.csv").write_text("\n".join(lines), encoding="utf-8")
        return read_table(tmp_path / "a.csv", ["x"], FileFormat(**options))

    return read


@pytest.fixture
def column(table):
    return lambda cells, **options: table("n|x", *(f"a|{cell}" for cell in cells), **options)["x"]


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["12,5", "7"], ["2.500"], 2500),
        (["12.5", "7"], ["2.500"], 2.5),
        (["12,5", "7"], ["2.5"], 2.5),
        (["25.01.2025"], ["05.08.2025"], np.datetime64("2025-08-05")),
        (["1/25/2025 9:00"], ["05/08/25"], np.datetime64("2025-05-08")),
        (["25.01.2025"], ["05/08/2025", "05/28/2025"], np.datetime64("2025-05-08")),
    ],
)
def test_what_was_inferred_settles_only_what_is_ambiguous(column, trained, new, expected):
    read_feature(training := column(trained))
    assert read_feature(column(new, **asdict(training.table.spelling())))[0] == expected


def test_a_file_with_both_marks_settles_nothing(table):
    training = table("x;s", "1.105,50;0.25")
    for name in "xs":
        read_numbers(training[name])
    with pytest.raises(InputError, match="--decimal"):
        read_numbers(table("x,s", "2.500,0.25", **asdict(training.spelling()))["x"])


@pytest.mark.parametrize("totals", [("1.105 TL", "950 TL"), ("1.105", "950"), ("€1.105", "€2.950")])
def test_likely_thousands_are_asked_about_and_the_answer_works(table, totals):
    lines = "x,s", f"{totals[0]},0.66", f"{totals[1]},0.125"
    with pytest.raises(InputError, match="--decimal"):
        read_numbers(table(*lines)["x"])
    told = table(*lines, decimal=",")
    assert read_numbers(told["x"])[0] == 1105
    assert read_numbers(told["s"]).tolist() == [0.66, 0.125]
    assert "'s' is read with '.'" in told.warnings[0]


def test_a_rare_other_mark_does_not_overrule_the_option(column):
    with pytest.raises(InputError, match=r"'2\.5'"):
        read_numbers(column([f"1.{n}" for n in range(100, 200)] + ["2.5"], decimal=","))


def test_numbers_in_a_rule(table):
    commas, points = table("x;y", "1200;0,5")["x"], table("x,y", "1200.5,1")["x"]
    for text, number in {"1000.5": 1000.5, "15%": 0.15, "1e3": 1000, "-2": -2}.items():
        assert read_typed_number(text, commas) == read_typed_number(text, points) == number
    assert read_typed_number("2,5", commas) == 2.5
    assert read_typed_number("1.500", points) == 1.5
    assert np.isnan([read_typed_number(text, points) for text in ("2,5", "many", "", "inf")]).all()
    for text, compared in ("1.500", commas), ("1,500", points):
        with pytest.raises(InputError, match="could mean"):
            read_typed_number(text, compared)


def test_turkish_names_stay_apart_and_merged_ones_are_named(column):
    names = column(
        ["Kır", "Kir", "KIR", "KİR", "Kır", "Kir", "IŞIK", "ışık", "ışık", "İade", "iade", "iade"]
    )
    assert read_classes(names).tolist() == ["Kır", "Kir"] * 3 + ["ışık"] * 3 + ["iade"] * 3
    assert "'İade' as 'iade'" in names.table.warnings[0]
    assert read_labels(column(["Sınır", "Sinir", "SINIR"]), "sınır").tolist() == [True, False, True]


def test_matching_names():
    known = ["Kir", "Kır", "CreditCard", "Sınır", "a", "A"]
    assert match_names(["kır", "KIR", "kir", "CREDITCARD", "Sinir", "A"], known) == [
        1,
        1,
        0,
        2,
        -1,
        5,
    ]


@pytest.mark.parametrize("band", [">4", "5+", "5-9", "≥ 5", "5 or more"])
def test_bands_are_categories(column, band):
    assert read_feature(column([1, 2, 3, 4, band]))[-1] == band


def test_one_bound_among_measurements_is_an_error(column):
    with pytest.raises(InputError, match=r"'<0\.01'"):
        read_feature(column([*(n / 4 for n in range(100)), "<0.01"]))


def test_a_question_mark_is_missing(column):
    np.testing.assert_array_equal(read_feature(column([3, "?", 4])), [3, np.nan, 4])


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Nov 5, 2024 3 PM", "2024-11-05T15:00"),
        ("5 November 2024 at 12am", "2024-11-05T00:00"),
        ("2024-11-05 3:30 p.m.", "2024-11-05T15:30"),
        ("05-Nov-24", "2024-11-05"),
    ],
)
def test_times_in_words(column, text, time):
    assert read_times(column([text]))[0] == np.datetime64(time)


@pytest.mark.parametrize("cells", [["Nov 5, 2024 15h"], ["24-Nov-05", "24-Dec-13", "25-Jan-02"]])
def test_times_that_would_be_misread_are_refused(column, cells):
    with pytest.raises(InputError, match="--date-format"):
        read_times(column(cells))


def test_a_remembered_year_first_holds_for_a_single_day(column):
    times = read_times(column(["24-Nov-05"], usual_date_format="%y-%b-%d"))
    assert times[0] == np.datetime64("2024-11-05")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["", "2026-04-01 09:00:00 +0300"], True),
        ([""] * 3000 + ["01.02.2025"], True),
        (["2025-01-01"] * 300 + ["no"], False),
        (["", "NULL"], False),
        (["0", "1"], False),
        (["20250101"], False),
        (["May", "book 12"], False),
    ],
)
def test_holds_times(column, cells, expected):
    assert holds_times(column(cells)) is expected


def test_a_date_feature_is_a_time_and_a_typo_in_it_is_named(column):
    found = read_feature(column(["2025-01-31", ""]))
    np.testing.assert_array_equal(found, np.array(["2025-01-31", "NaT"], "M8[us]"))
    with pytest.raises(InputError, match="row 22"):
        read_feature(column(["2025-01-31"] * 20 + ["2025-01-3x"]))


def test_a_remembered_order_does_not_hide_a_year_in_front(column):
    with pytest.raises(InputError, match="start with the year"):
        read_times(column(["24-11-05", "24-11-29"], usual_date_format="%d.%m.%Y"))


def test_a_count_of_seconds_is_assumed_only_for_counts(column):
    day = np.datetime64("2025-01-31")
    assert read_times(column(["1738281600"], usual_date_format="unix"))[0] == day
    assert read_times(column(["20250131"], usual_date_format="unix"))[0] == day
    assert read_feature(column(["31.01.2025"], date_format="unix"))[0] == day
