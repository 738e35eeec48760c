import gzip
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from bookstore_lab.errors import InputError
from bookstore_lab.files import limits
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.reading import read_table
from bookstore_lab.files.values import read_feature
from data_gen import generate_orders

CLEAN = generate_orders(1, 300).rows.drop(columns="CancelledAtUtc")
CLEAN["OrderedAtUtc"] = CLEAN.OrderedAtUtc.dt.tz_localize(None)
CSV = CLEAN.to_csv(index=False, lineterminator="\n")
HEADER, BODY = CSV.split("\n", 1)
EUROPEAN = CLEAN.assign(
    OrderTotal=[f"{total:_.2f}".replace(".", ",").replace("_", ".") for total in CLEAN.OrderTotal]
).to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")

SAVED = {
    "semicolons.csv": EUROPEAN.encode(),
    "tabs.tsv": CLEAN.to_csv(index=False, sep="\t").encode(),
    "packed.CSV.GZ": gzip.compress(CSV.encode()),
    "mark.csv": CSV.encode("utf-8-sig"),
    "crlf.csv": CSV.replace("\n", "\r\n").encode(),
    "cr.csv": CSV.replace("\n", "\r").encode(),
    "title.csv": f"Orders, all\n\n{CSV}".encode(),
    "padded-title.csv": f"Orders{',' * 13}\n{CSV}".encode(),
    "two-line-title.csv": f'"Orders\nof 2026"\n{CSV}'.encode(),
    "empty-rows.csv": f"{HEADER}\n\n{',' * 13}\n{BODY}  \n\n".encode(),
    "header.csv": f"{HEADER.lower().replace(',', ' ,')}\n{BODY}".encode(),
    "case.csv": CSV.replace("CreditCard", " CREDITCARD", 9).replace("True", "yes", 9).encode(),
    "shuffled.csv": CLEAN.sample(frac=1, random_state=0).iloc[:, ::-1].to_csv(index=False).encode(),
}


def features(source, **options):
    table = read_table(source, list(CLEAN), FileFormat(**options))
    rows = pd.DataFrame({name: read_feature(table[name]) for name in CLEAN})
    return rows.sort_values("OrderId", ignore_index=True)


def assert_reads_as_clean(source, **options):
    pd.testing.assert_frame_equal(features(source, **options), features(CLEAN))


@pytest.fixture
def saved(tmp_path):
    def save(content, name="rows.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_orders(saved, name):
    assert_reads_as_clean(saved(SAVED[name], name))


def test_parquet(tmp_path):
    CLEAN.to_parquet(tmp_path / "orders.parquet")
    assert_reads_as_clean(tmp_path / "orders.parquet")


def test_a_workbook_with_a_title_and_other_sheets(tmp_path):
    path = tmp_path / "orders.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="About")
        CLEAN.to_excel(book, sheet_name="2026", index=False, startrow=2, startcol=1)
        book.sheets["2026"].write(0, 0, "Orders")
    assert_reads_as_clean(path)

    with pd.ExcelWriter(path) as book:
        for name, rows in [("old", CLEAN[:5]), ("new", CLEAN)]:
            rows.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(InputError, match="--sheet"):
        features(path)
    assert_reads_as_clean(path, sheet="new")


def test_merged_cells_hold_for_each_row_and_a_stray_far_cell_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in [("who", "n"), ("A", 1), (None, 2), ("B", 3)]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(path := tmp_path / "a.xlsx")
    assert read_table(path, ["who"], FileFormat())["who"].cells.to_pylist() == ["A", "A", "B"]
    book.active["XFD1048576"] = "oops"
    book.save(path)
    with pytest.raises(InputError, match="XFD1048576"):
        read_table(path, ["who"], FileFormat())


def test_an_empty_cell_in_a_lone_column_is_a_row(saved):
    table = read_table(saved('Text\na\n""\nb\n\n'), ["Text"], FileFormat())
    assert table["Text"].cells.to_pylist() == ["a", "", "b"]


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("rows_before", [0, 60_000])
def test_another_encoding_is_right_or_asked_for(saved, encoding, rows_before):
    path = saved(("id,Text\n" + "1,abc\n" * rows_before + "2,Işık ğ\n").encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        read_table(path, ["Text"], FileFormat())
    assert (
        read_table(path, ["Text"], FileFormat(encoding=encoding))["Text"].cells[-1].as_py()
        == "Işık ğ"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("a,b\n", "no rows"),
        ("a,b", "no rows"),
        ("a,bb\n1,2\n", "no column 'b'.*'bb'"),
        ("a,b,B ,b\n1,2,3,4\n", "2 columns called 'b'"),
        ("a,b\n1,2\n3,4,5\n", "row 3"),
        ('a,b\n1,"2\n3,4\n5,"6\n', "quote in row 2"),
        ("Title\n\na,b\n1,2\n\n3,12x\n", r"row 6 \('12x'\)"),
        ("a,b\n1,2\n  \n3,12x\n", r"row 4 \('12x'\)"),
        ("a;b\n1;1.234\n2;5\n", "--decimal"),
    ],
)
def test_a_broken_file_is_explained(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_numbers(read_table(saved(content), ["a", "b"], FileFormat())["b"])


def test_another_column_can_settle_the_decimal_mark(saved):
    table = read_table(saved("a;b\n0,5;1.234\n2;5\n"), ["a", "b"], FileFormat())
    assert read_numbers(table["b"]).tolist() == [1234, 5]


def test_line_breaks_inside_a_cell(saved):
    table = read_table(saved('a,b\n1,"x\ny, ""z"""\n2,w\n'), ["b"], FileFormat())
    assert table["b"].cells.to_pylist() == ['x\ny, "z"', "w"]


@pytest.mark.parametrize("name", ["a.csv.gz", "a.parquet", "a.xlsx"])
def test_a_damaged_file(saved, name):
    with pytest.raises(InputError, match="cannot be read"):
        read_table(saved(gzip.compress(CSV.encode())[:500], name), ["OrderId"], FileFormat())


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_BYTES"])
@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.parquet"])
def test_past_a_limit(tmp_path, monkeypatch, limit, name):
    rows = pd.DataFrame({"a": np.arange(5000) // (1 if "parquet" in name else 5000)})
    getattr(rows, "to_parquet" if "parquet" in name else "to_csv")(
        Path(tmp_path, name), index=False
    )
    monkeypatch.setattr(limits, limit, 4999)
    with pytest.raises(InputError, match="past the limit"):
        read_table(tmp_path / name, ["a"], FileFormat())
