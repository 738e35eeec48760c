import csv
import random

import pandas as pd
import pytest

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import read_table


def read(path, content, needed=("text",)):
    path.write_text(content, newline="")
    return read_table(path, needed, FileFormat())


def tickets(changes, separator, text_last=True):
    texts = [changes.get(row, f"parcel {row} is late") for row in range(30)]
    rows = [("id", "text"), *((f"T{row}", text) for row, text in enumerate(texts))]
    lines = [separator.join(row if text_last else row[::-1]) for row in rows]
    return texts, "\n".join(lines) + "\n"


STRAYS = [
    {3: '"soon they said'},
    {29: '"soon they said'},
    {3: '"soon they said', 20: 'it is 27"'},
    {3: '"soon they said', 4: 'it is 27"'},
    {3: '"soon they said', 20: 'a 27" screen'},
    {3: '"soon', 9: '"later', 15: '"never'},
]


@pytest.mark.parametrize("text_last", [True, False])
@pytest.mark.parametrize("changes", [*STRAYS, {5: '"Dune" is long'}])
def test_stray_quotes_in_tsv_are_text(tmp_path, changes, text_last):
    texts, content = tickets(changes, "\t", text_last)
    assert read(tmp_path / "a.tsv", content)["text"].cells.to_pylist() == texts


@pytest.mark.parametrize("text_last", [True, False])
@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("changes", STRAYS)
def test_stray_quotes_in_csv_are_refused(tmp_path, changes, separator, text_last):
    with pytest.raises(InputError, match=f"quote in row {min(changes) + 2} "):
        read(tmp_path / "a.csv", tickets(changes, separator, text_last)[1])


def test_a_doubtful_cell_among_proper_quotes_is_named(tmp_path):
    _, content = tickets({1: '"yes, fine"', 3: '"soon', 4: 'it is 27"'}, ",")
    (warning,) = read(tmp_path / "a.csv", content).warnings
    assert "row 5 " in warning


def test_quotes_that_are_dropped_are_named(tmp_path):
    table = read(tmp_path / "a.csv", tickets({5: '"Dune" is long', 7: 'a 27" one'}, ",")[1])
    assert table["text"].cells.to_pylist()[5:8:2] == ["Dune is long", 'a 27" one']
    assert "row 7." in table.warnings[0]


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("seed", range(3))
def test_proper_quoting_reads_back(tmp_path, separator, quoting, seed):
    draw = random.Random(seed)
    pieces = ["late", "box ", '"', ",", "\t", "\n", "\r\n", " "]
    texts = ["a" + "".join(draw.choices(pieces, k=6)) for _ in range(200)]
    rows = pd.DataFrame({"id": range(200), "text": texts})
    content = rows.to_csv(sep=separator, quoting=quoting, index=False)
    assert read(tmp_path / "a.txt", content)["text"].cells.to_pylist() == texts


def test_an_address_of_two_lines_is_one_cell(tmp_path):
    table = read(tmp_path / "a.csv", 'id,text\n1,"Main St\nIzmir, TR"\n2,none\n')
    assert table["text"].cells.to_pylist() == ["Main St\nIzmir, TR", "none"]


def test_a_quoted_tsv_that_is_cut_off_is_refused(tmp_path):
    with pytest.raises(InputError, match="quote in row 3"):
        read(tmp_path / "a.tsv", '"id"\t"text"\n"1"\t"ok"\n"2"\t"cut of')


def test_a_tsv_of_one_column_may_hold_commas(tmp_path):
    table = read(tmp_path / "a.tsv", 'text\nlate, again\n\n"soon\nok\n')
    assert table["text"].cells.to_pylist() == ["late, again", '"soon', "ok"]
