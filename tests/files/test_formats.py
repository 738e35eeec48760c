import gzip
import zipfile
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from bookstore_lab.errors import InputError
from bookstore_lab.files import limits
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.reading import read_table
from bookstore_lab.files.times import read_times
from bookstore_lab.files.values import read_categories, read_ids


def read(source, *needed, **options):
    return read_table(source, needed, FileFormat(**options))


def workbook(path, rows, merges=()):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    book.save(path)
    return path


def parquet(folder, cells, **options):
    pq.write_table(pa.table({"x": cells}), folder / "a.parquet", **options)
    return folder / "a.parquet"


def zipped(folder, members):
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "a.zip"


@pytest.mark.parametrize("decimal", [None, ".", ","])
@pytest.mark.parametrize(("text", "number"), [("2,5", 2.5), ("950", 950)])
def test_a_typed_number_beside_text_keeps_its_value(tmp_path, decimal, text, number):
    cells = [1.125, text, "n/a", 3]
    sheet = workbook(tmp_path / "a.xlsx", [["x"], *([cell] for cell in cells)])
    for source in sheet, pd.DataFrame({"x": cells}):
        found = read_numbers(read(source, "x", decimal=decimal)["x"])
        np.testing.assert_array_equal(found, [1.125, number, np.nan, 3])


def test_a_typed_date_beside_text_ignores_the_date_format():
    rows = pd.DataFrame({"x": [date(2025, 3, 1), "25-02-04", "-"]})
    found = read_times(read(rows, "x", date_format="%y-%d-%m")["x"])
    np.testing.assert_array_equal(found, np.array(["2025-03-01", "2025-04-02", "NaT"], "M8[us]"))


@pytest.mark.parametrize(
    "cells",
    [
        pa.array(np.array([0.7, 1.25], np.float32)),
        pa.array(np.array([0.7, 1.25], np.float16)),
        pa.array([Decimal("0.700"), Decimal("1.250")], pa.decimal32(6, 3)),
        pa.array([Decimal("0.700"), Decimal("1.250")], pa.decimal128(20, 3)),
    ],
    ids=lambda cells: str(cells.type),
)
def test_narrow_numbers_are_read_as_they_print(tmp_path, cells):
    column = read(parquet(tmp_path, cells), "x", decimal=",")["x"]
    assert read_numbers(column).tolist() == [0.7, 1.25]
    assert list(map(float, read_categories(column))) == [0.7, 1.25]


def test_old_parquet_times_do_not_overflow(tmp_path):
    times = [datetime(9999, 12, 31), datetime(1500, 1, 1)]
    path = parquet(tmp_path, times, use_deprecated_int96_timestamps=True, store_schema=False)
    assert read_times(read(path, "x")["x"]).tolist() == times


@pytest.mark.parametrize("index", [pd.RangeIndex(70, 76, 2), pd.Index([70, 72, 74])])
def test_a_named_index_is_a_column(tmp_path, index):
    pd.DataFrame({"x": [1, 2, 3]}, index.rename("id")).to_parquet(tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet", "id")["id"].cells.to_pylist() == [70, 72, 74]


@pytest.mark.parametrize("cell", ["x" * 10_000, ["x" * 10_000], {"note": "x" * 10_000}], ids=type)
def test_parquet_is_measured_as_it_unpacks(tmp_path, monkeypatch, cell):
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    assert len(read(parquet(tmp_path, [cell] * 90, row_group_size=40), "x")) == 90
    with pytest.raises(InputError, match="past the limit"):
        read(parquet(tmp_path, [cell] * 110, row_group_size=40), "x")


@pytest.mark.parametrize("size", [5, 10])
@pytest.mark.parametrize("piece", ["ab", "a\n"])
def test_a_huge_cell_is_refused(tmp_path, size, piece):
    cell = piece * (size * 2**19)
    (tmp_path / "a.csv").write_text(f'n,x\n1,"{cell}"\n')
    for path in tmp_path / "a.csv", parquet(tmp_path, [cell]):
        with pytest.raises(InputError, match="limit of 4 MiB"):
            read(path, "x")


def test_much_text_gets_the_large_type(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LARGE_TEXT_BYTES", 10)
    column = read(parquet(tmp_path, ["long text", "more text"]), "x")["x"]
    assert column.cells.type == pa.large_string()


def test_ids_that_were_rounded_as_numbers_are_refused(tmp_path):
    sheet = workbook(tmp_path / "a.xlsx", [["x"], [5100200300400510], [17]])
    mixed = pd.DataFrame({"x": [5100200300400510.0, "A7"]})
    narrow = pd.DataFrame({"x": np.array([20_000_001, 5], np.float32)})
    for source in sheet, mixed, narrow:
        with pytest.raises(InputError, match="rounded"):
            read_ids(read(source, "x")["x"])
    exact = pd.DataFrame({"x": [5100200300400511, None, 9780306406157]})
    assert read_ids(read(exact, "x")["x"])[1].to_pylist() == ["5100200300400511", "9780306406157"]


def test_a_header_of_two_rows_is_one_header(tmp_path):
    rows = [
        ["Report"],
        ["id", "Amount", None, "Weight"],
        [None, "net", "gross", "kg"],
        [1, 2, 3, 4],
    ]
    path = workbook(tmp_path / "a.xlsx", rows, ["A2:A3", "B2:C2"])
    table = read(path, "id", "Amount net", "gross", "Weight")
    assert table.cells.to_pylist() == [{"id": 1, "Amount net": 2, "gross": 3, "Weight": 4}]
    assert table.row_numbers.tolist() == [4]


def test_a_hidden_sheet_is_read_only_by_name(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "a.xlsx", [["x"], [1]]))
    old = book.create_sheet("old")
    old.sheet_state = "hidden"
    for row in ["x", "y"], [9, 9]:
        old.append(row)
    book.save(path)
    assert read(path, "x")["x"].cells.to_pylist() == [1]
    assert read(path, "x", sheet="old")["x"].cells.to_pylist() == [9]
    with pytest.raises(InputError, match="hidden sheet 'old'"):
        read(path, "y")


def test_a_formula_needs_a_saved_result(tmp_path):
    def with_result(name, result):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["n", "x"])
            sheet.write(1, 0, 4)
            sheet.write_formula(1, 1, "=A2*2", None, result)
        return tmp_path / name

    for path in workbook(tmp_path / "a.xlsx", [["n", "x"], [4, "=A2*2"]]), with_result("b.xlsx", 0):
        with pytest.raises(InputError, match="'x' has formulas with no saved result in row 2"):
            read(path, "x")
        assert "formulas" in read(path, "n").warnings[0]
    assert read(with_result("c.xlsx", 8), "x")["x"].cells.to_pylist() == [8]


def test_error_cells_are_empty_and_named(tmp_path):
    table = read(workbook(tmp_path / "a.xlsx", [["n", "x"], [1, "#DIV/0!"], [2, 5]]), "x")
    assert table["x"].cells.to_pylist() == [None, 5]
    assert "#DIV/0! in column 'x'" in table.warnings[0]


def test_a_zip_of_one_table(tmp_path, monkeypatch):
    extras = {"README.txt": "Notes", "__MACOSX/out/._a.csv": "\0"}
    sheet = workbook(tmp_path / "b.xlsx", [["x"], ["one"]]).read_bytes()
    for table in {"out/a.csv": "x\none\n"}, {"a.xlsx": sheet}:
        assert read(zipped(tmp_path, table | extras), "x")["x"].cells.to_pylist() == ["one"]
    with pytest.raises(InputError, match=r"'a\.csv', 'b\.csv'"):
        read(zipped(tmp_path, {"a.csv": "x\n1\n", "b.csv": "x\n2\n"}), "x")
    monkeypatch.setattr(limits, "MOST_BYTES", 1000)
    with pytest.raises(InputError, match="past the limit"):
        read(zipped(tmp_path, {"a.csv": "x\n" * 1000}), "x")


def test_json_lines_keep_their_values(tmp_path):
    lines = '{"id": 9007199254740993, "x": "2025-01-01"}\n\n{"x": "007", "n": 1.5}\n'
    (path := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    table = read(path, "x")
    assert table.cells.to_pydict() == {
        "id": [9007199254740993, None],
        "x": ["2025-01-01", "007"],
        "n": [None, 1.5],
    }
    assert table.row_numbers.tolist() == [1, 3]
    path.write_bytes(gzip.compress(b'{"x": 1}\n{"x": '))
    with pytest.raises(InputError, match="line 2"):
        read(path, "x")


@pytest.mark.parametrize("content", ["a\tlate box\nb\tbad\na\tok\n", "17,0.5,x\n18,0.25,y\n"])
def test_a_missing_header_is_named(tmp_path, content):
    (tmp_path / "a.txt").write_text(content)
    with pytest.raises(InputError, match="header seems to be missing"):
        read(tmp_path / "a.txt", "text")
