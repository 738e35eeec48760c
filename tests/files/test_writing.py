import errno
import os
import subprocess
import sys
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.outputs import write_all
from bookstore_lab.files.reading import read_table
from bookstore_lab.files.times import read_times
from bookstore_lab.files.writing import Annotated, rows_writer


def written(source, path):
    table = read_table(source, ["x"], FileFormat())
    rows = Annotated(table, pd.DataFrame({"p": [0.25] * len(table)}))
    write_all([(path, rows_writer(rows, path))])
    return path


def text(content):
    return lambda file: file.write(content.encode())


def contents(folder):
    return {path.name: path.is_file() and path.read_text() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    ("name", "content", "output", "expected"),
    [
        ("a.csv", "x;y\n1,5;a\n", "b.csv", "x;y;p\n1,5;a;0,25\n"),
        ("a.csv", "x;y\n1.5;a\n", "b.csv", "x;y;p\n1.5;a;0.25\n"),
        ("a.csv", "x;y\n1,5;a\n", "b.tsv", "x\ty\tp\n1,5\ta\t0,25\n"),
        ("a.csv", 'x,y\n"1,5",a\n', "b.csv", 'x,y,p\n"1,5","a","0,25"\n'),
        ("a.tsv", "x\ty\n1.5\ta\n", "b.csv", "x,y,p\n1.5,a,0.25\n"),
        ("a.csv", "x,y\n1,=1+1\n", "b.csv", "x,y,p\n1,'=1+1,0.25\n"),
    ],
)
def test_text_keeps_its_separator_and_decimal_mark(tmp_path, name, content, output, expected):
    (tmp_path / name).write_text(content)
    path = written(tmp_path / name, tmp_path / output)
    assert path.read_text() == expected
    assert read_numbers(read_table(path, ["p"], FileFormat())["p"]) == 0.25


def test_thousands_alone_bring_no_decimal_commas_between_commas(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1.105 TL,a\n")
    rows = Annotated(read_table(path, ["x"], FileFormat(decimal=",")), pd.DataFrame({"p": [0.25]}))
    write_all([(path, rows_writer(rows, path))])
    assert path.read_text() == "x,y,p\n1.105 TL,a,0.25\n"


def test_each_cell_keeps_its_type_in_a_sheet(tmp_path):
    cells = [12.5, "n/a", "=1+1", True, datetime(2025, 1, 2, 3), time(9, 30), timedelta(hours=36)]
    first = written(pd.DataFrame({"x": cells}), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(written(first, tmp_path / "b.xlsx")).active
    assert [cell.value for cell in sheet["A"][1:]] == cells
    assert [cell.data_type for cell in sheet["A"][1:4]] == ["n", "s", "s"]


@pytest.mark.parametrize(
    "cell", [Decimal("12345678901234567891"), 2**60 + 1, date(1850, 1, 1), float("inf")]
)
def test_what_a_sheet_would_change_is_written_as_text(tmp_path, cell):
    path = written(pd.DataFrame({"x": [cell]}), tmp_path / "a.xlsx")
    assert openpyxl.load_workbook(path).active["A2"].value == str(cell)


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.parquet"])
@pytest.mark.parametrize("zone", ["UTC", "Asia/Tokyo"])
def test_a_time_with_a_zone_stays_the_same_moment(tmp_path, name, zone):
    moment = pd.Timestamp("2025-01-02 03:00", tz="UTC")
    path = written(pd.DataFrame({"x": [moment.tz_convert(zone)]}), tmp_path / name)
    assert read_times(read_table(path, ["x"], FileFormat())["x"])[0] == moment.to_datetime64()


def test_stale_files_go_but_inputs_and_outputs_stay(tmp_path):
    paths = output, source, stale = [tmp_path / name for name in "abc"]
    for path in paths:
        path.write_text("old")
    write_all([(output, text("new"))], [source], [*paths, stale, tmp_path / "absent"])
    assert contents(tmp_path) == {"a": "new", "b": "old"}


def test_a_locked_output_leaves_every_file_as_it_was(tmp_path, monkeypatch):
    def replace(self, target):
        if target.name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        os.replace(self, target)  # noqa: PTH105

    monkeypatch.setattr(Path, "replace", replace)
    for name in "first", "locked", "stale":
        (tmp_path / name).write_text("old")
    before = contents(tmp_path)
    outputs = [(tmp_path / name, text("new")) for name in ("first", "new/deep/file", "locked")]
    with pytest.raises(InputError, match=r"locked cannot be written.*Close it"):
        write_all(outputs, stale=[tmp_path / "stale"])
    assert contents(tmp_path) == before


def test_a_full_disk_under_a_sheet_is_explained(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xlsxwriter.packager.Packager._create_package", full)
    with pytest.raises(InputError, match="No space left"):
        written(pd.DataFrame({"x": [1]}), tmp_path / "a.xlsx")
    assert contents(tmp_path) == {}


def run_as_command(body, folder, stdout=None):
    """Runs the lines as if they were a command, under the program's own `main`."""
    script = f"""
import os, pathlib, signal, click
from bookstore_lab import cli
from bookstore_lab.files.outputs import write_all
@cli.lab.command()
def trial():
    {body}
cli.main(["trial"])
"""
    environment = os.environ | {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        "MPLBACKEND": "absent",
    }
    command = [sys.executable, "-c", script]
    return subprocess.run(
        command, cwd=folder, env=environment, stdout=stdout, stderr=subprocess.PIPE, text=True
    )


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot catch SIGTERM.")
def test_sigterm_leaves_no_draft(tmp_path):
    body = "write_all([(pathlib.Path('a'), lambda file: signal.raise_signal(signal.SIGTERM))])"
    assert run_as_command(body, tmp_path).returncode == 143
    assert contents(tmp_path) == {}


@pytest.mark.skipif(
    not Path("/dev/full").exists(), reason="There is no device that is always full."
)
def test_a_full_disk_under_the_printed_result_is_explained(tmp_path):
    with Path("/dev/full").open("w") as full:
        done = run_as_command("click.echo('result')", tmp_path, full)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "No space left" in done.stderr


def test_an_inherited_plotting_backend_is_dropped(tmp_path):
    assert run_as_command("import matplotlib", tmp_path).returncode == 0
