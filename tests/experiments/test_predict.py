import uuid
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import bookstore_lab as lab
from data_gen import generate_orders

ORDERS = generate_orders(1, 4000).rows
OUTCOMES = ["IsCancelled", "CancelledAtUtc"]
ADDED = ["PreviousOrders", "IsFirstOrder", "PreviousCancellations", "probability", "flagged"]


@pytest.fixture(scope="module")
def model():
    return lab.cancel(ORDERS, add_feature="PreviousCancellations", threshold=0.06)


@pytest.mark.parametrize("history_ends", [3500, 3800, 4000])
def test_history_gives_the_features_of_one_long_file_even_where_it_overlaps(model, history_ends):
    whole = lab.to_frame(lab.predict(model, ORDERS))
    found = lab.to_frame(lab.predict(model, ORDERS[3500:], history=ORDERS[:history_ends]))
    assert list(found) == [*ORDERS, *ADDED]
    pd.testing.assert_frame_equal(found[ADDED], whole[ADDED][3500:])


def test_new_rows_need_no_outcome(model):
    whole = lab.to_frame(lab.predict(model, ORDERS))
    found = lab.predict(model, ORDERS[3500:].drop(columns=OUTCOMES), history=ORDERS)
    assert lab.to_frame(found).probability.tolist() == whole.probability[3500:].tolist()
    assert found.periods[0].actual is None


def test_a_later_file_must_bring_its_history(model):
    with pytest.raises(lab.InputError, match="--history"):
        lab.predict(model, ORDERS[3500:])
    assert "may look new" in lab.predict(model, ORDERS[3500:], history=ORDERS[50:]).warnings[0]


def test_drift_is_reported_for_the_month_that_has_it(model):
    july = ORDERS.OrderedAtUtc.dt.strftime("%Y-%m") == "2026-07"
    found = lab.predict(
        model,
        ORDERS.assign(
            IsCancelled=ORDERS.IsCancelled | (july & ORDERS.index % 3).astype(bool),
            CancelledAtUtc=ORDERS.OrderedAtUtc,
        ),
    )
    assert [period.name for period in found.periods if "actual" in period.moved] == ["2026-07"]
    assert len(found.periods) == 1 + 24
    shifted = lab.predict(model, ORDERS.assign(PaymentMethod="CashOnDelivery"))
    assert "share flagged has moved" in shifted.warnings[0]
    assert lab.predict(model, ORDERS).periods[0].moved == ()


def test_what_training_never_saw_is_scored_and_counted(model):
    rows = ORDERS.astype({"Warehouse": str})
    rows.loc[:6, "Warehouse"], rows.loc[:2, "OrderTotal"] = "BRS-1", np.nan
    found = lab.predict(model, rows)
    assert lab.to_frame(found).probability.between(0, 1).all()
    assert "7 of 4,000" in found.warnings[0] and "'BRS-1'" in found.warnings[0]
    assert "3 of 4,000" in found.warnings[1]


@pytest.mark.parametrize("output", ["o.csv", "o.tsv.gz", "o.parquet", "o.xlsx"])
def test_cells_come_back_as_they_were_and_stay_text(run, model, output):
    lab.save(model, "m")
    notes = ["=1+1", "-5", "@x", 'a,"b"\nc', "<r>x</r>"]
    ORDERS[:5].assign(CustomerId=["007", "07", "7", "7", "7"], **{"=Note": notes}).to_csv(
        "new.csv", index=False
    )
    assert run(f"predict m new.csv --output {output} --json").json["rows"] == 5
    if "sv" in output:
        found = pd.read_csv(output, dtype=str, sep="," if "csv" in output else "\t")
        assert found["'=Note"].tolist() == ["'=1+1", "-5", "'@x", *notes[3:]]
    else:
        found = (
            pd.read_excel(output, dtype=str, engine="openpyxl")
            if "xlsx" in output
            else pd.read_parquet(output)
        )
        assert found["=Note"].tolist() == notes
    assert found.CustomerId.tolist() == ["007", "07", "7", "7", "7"]
    assert found.PreviousOrders.astype(int).tolist() == [0, 0, 0, 1, 2]
    if "xlsx" in output:
        assert "f" not in {
            cell.data_type for row in openpyxl.load_workbook(output).active for cell in row
        }


def test_topics_are_predicted_and_an_empty_review_is_left_alone(run, classified):
    lab.save(classified, "m")
    Path("new.csv").write_text(
        "id,Text\n1,The parcel arrived crushed\n2,\n3,Far too expensive\n4,!!\n"
    )
    assert "unclassified: 2" in run("predict m new.csv --output o.csv").err
    found = pd.read_csv("o.csv", keep_default_na=False)
    assert list(found) == ["id", "Text", "predicted", "probability"]
    assert found.predicted.tolist() == ["Shipping", "", "Price", ""]


def test_a_frame_keeps_its_index_and_types(model):
    rows = ORDERS.assign(band=pd.cut(ORDERS.OrderTotal, 4), huge=2**70).set_index("OrderId")
    found = lab.to_frame(lab.predict(model, rows.sort_values("OrderTotal")))
    pd.testing.assert_frame_equal(found[list(rows)], rows.sort_values("OrderTotal"))
    in_order = lab.to_frame(lab.predict(model, ORDERS)).flagged.tolist()
    assert rows.assign(flagged=found.flagged).flagged.tolist() == in_order


@pytest.mark.parametrize(
    ("history", "warning"),
    [
        (ORDERS[:3500].assign(CustomerId=lambda o: o.CustomerId.str[1:]), "spell the ids alike"),
        (ORDERS[:3500].assign(CustomerId=lambda o: o.CustomerId.str.lower()), "letter case"),
        (ORDERS.assign(OrderedAtUtc=ORDERS.OrderedAtUtc - pd.Timedelta(hours=3)), "time zones"),
    ],
)
def test_a_history_that_is_not_the_past_of_these_rows(model, history, warning):
    assert warning in " ".join(lab.predict(model, ORDERS[3500:], history=history).warnings)
    for fitting in (ORDERS[:3500], ORDERS):
        assert warning not in " ".join(lab.predict(model, ORDERS[3500:], history=fitting).warnings)


def test_a_delay_fills_the_gaps_of_the_outcome_time_and_nothing_else(model):
    def counted(known, **options):
        rows = ORDERS.assign(CancelledAtUtc=known)
        return lab.to_frame(lab.predict(model, rows, **options)).PreviousCancellations.tolist()

    with_gaps = ORDERS.CancelledAtUtc.where(ORDERS.index % 2 == 0)
    filled = with_gaps.fillna(ORDERS.OrderedAtUtc + pd.Timedelta(days=90))
    assert counted(with_gaps, outcome_delay=90) == counted(filled) != counted(with_gaps)


def test_a_status_that_training_never_saw_is_not_an_outcome():
    rows = ORDERS.assign(Status=np.where(ORDERS.IsCancelled, "cancelled", "delivered"))
    fitted = lab.cancel(rows, label="Status", positive="cancelled", threshold=0.06)
    rows.loc[3000:, "Status"] = ["pending", "packing"] * 500
    found = lab.predict(fitted, rows)
    assert found.periods[0].actual == pytest.approx(ORDERS.IsCancelled[:3000].mean())
    assert "'packing', 'pending'" in found.warnings[0]
    assert lab.predict(fitted, rows.assign(Status="pending")).periods[0].actual is None


def test_the_training_files_spelling_settles_only_what_is_ambiguous(tmp_path):
    fitted = lab.cancel(ORDERS, decimal=",", date_format="%d.%m.%Y %H:%M", threshold=0.06)
    lab.save(fitted, tmp_path / "m")
    found = []
    for total, time in [("1.111", "03.11.2026 10:00"), ("1111.0", "2026-11-03 10:00")]:
        new = ORDERS[:1].assign(OrderTotal=total, OrderedAtUtc=time, IsCancelled=False)
        found.append(lab.predict(tmp_path / "m", new, history=ORDERS))
    assert [one.periods[1].name for one in found] == ["2026-11"] * 2
    assert lab.to_frame(found[0]).probability.equals(lab.to_frame(found[1]).probability)


@pytest.mark.parametrize("output", ["o.csv", "o.xlsx"])
def test_typed_cells_come_back_as_people_spell_them(run, classified, output):
    lab.save(classified, "m")
    cells = {"Text": "late", "id": uuid.UUID(int=1), "month": pd.Period("2024-01"), "raw": b"\xff"}
    typed = pd.DataFrame([cells | {"wait": pd.Timedelta(days=1), "sum": "-$5.00"}])
    # Older versions of pyarrow cannot infer the type of a UUID.
    ids = pa.array([cells["id"].bytes], pa.uuid())
    pq.write_table(pa.table(typed.drop(columns="id")).add_column(1, "id", ids), "in.parquet")
    pd.DataFrame({"Text": ["late"], "isbn": 9780306406157}).to_excel("in.xlsx", index=False)
    expected = {
        "in.parquet": [str(cells["id"]), "2024-01", "\\xff", "1 day, 0:00:00", "-$5.00"],
        "in.xlsx": ["9780306406157"],
    }
    for name, spelled in expected.items():
        assert run(f"predict m {name} --output {output}").status == 0
        read = pd.read_csv if "csv" in output else partial(pd.read_excel, engine="openpyxl")
        assert read(output, dtype=str).iloc[0, 1:-2].tolist() == spelled
