"""The model file: a zip of one JSON manifest and plain arrays. See docs/model-file.md."""

import json
import os
import zipfile
import zlib
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from bookstore_lab.errors import InputError
from bookstore_lab.models.encoding import Category, Encoding, Number
from bookstore_lab.models.scorers import Linear, Scorer, Trees

if TYPE_CHECKING:
    from bookstore_lab.models.topics import TopicScorer

FORMAT, VERSION = "bookstore-lab model", 1
MOST_BYTES = 2**30
ORDER_ROLES = ("label", "positive", "customer", "time", "outcome_time", "outcome_delay")
TOPIC_ROLES = ("label", "text")
SCORERS: dict[str, Any] = {"linear": Linear, "trees": Trees}


@dataclass(frozen=True)
class OrderModel:
    scorer: Scorer
    name: str
    threshold: float
    costs: dict[str, Any] | None
    roles: dict[str, Any]
    first_time: str | None
    expected: dict[str, dict[str, float]]  # the test rows' `flagged` and `actual` rates


@dataclass(frozen=True)
class TopicModel:
    scorer: "TopicScorer"
    classes: list[str]
    roles: dict[str, Any]
    expected: list[dict[str, float]]  # how often each class was predicted for the test rows


def write_model(model: OrderModel | TopicModel, file: IO[bytes]) -> None:
    parts = _fields(model) | _fields(model.scorer)
    del parts["scorer"]
    parts["encoding"] = [
        {"kind": kind, **asdict(column)}
        for column, kind in zip(
            model.scorer.encoding.columns, model.scorer.encoding.kinds.values(), strict=True
        )
    ]
    if isinstance(model, TopicModel):
        kind = "topics"
        parts |= _fields(parts.pop("text"))
    else:
        kind = next((name for name, cls in SCORERS.items() if isinstance(model.scorer, cls)), "")
        if not kind:
            raise InputError(
                f"The model {model.name!r} has no form as plain arrays, so it cannot be saved.",
                "Give it one in models/scorers.py, and list that in models/saved.py.",
            )
    arrays = {name: parts.pop(name) for name in list(parts) if isinstance(parts[name], np.ndarray)}
    manifest = {"format": FORMAT, "version": VERSION, "kind": kind, **parts}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("manifest.json", "w") as entry:  # dated 1980: one model, the same bytes
            entry.write(json.dumps(manifest, indent=1, allow_nan=False).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_model(path: str | os.PathLike[str]) -> OrderModel | TopicModel:
    if not Path(path).is_file():
        raise InputError(f"{path} does not exist.", "Give a model file written with --save.")
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
                raise ValueError("too large")
            parts = json.loads(archive.read("manifest.json"))
            if parts["format"] != FORMAT or parts["version"] < 1:
                raise ValueError("foreign")
            if parts["version"] <= VERSION:
                for name in archive.namelist():
                    if name.endswith(".npy"):
                        with archive.open(name) as entry:
                            parts[name[:-4]] = np.lib.format.read_array(entry, allow_pickle=False)
                return _assemble(parts)
    except _DAMAGE:
        raise InputError(
            f"{path} is not a bookstore-lab model, or is truncated or damaged.",
            "Copy it again, or write a new one with --save.",
        ) from None
    raise InputError(
        f"{path} has model format version {parts['version']}, from a newer bookstore-lab.",
        f"This one reads up to version {VERSION}; upgrade it.",
    )


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError, OverflowError),
)


def _assemble(parts: dict[str, Any]) -> OrderModel | TopicModel:
    kinds = {"number": Number, "category": Category}
    encoding = parts["encoding"] = Encoding(
        [_build(kinds[c["kind"]], c) for c in parts["encoding"]]
    )
    if parts["kind"] == "topics":
        from bookstore_lab.models.text import TextEncoding
        from bookstore_lab.models.topics import TopicScorer

        scorer = _build(TopicScorer, parts | {"text": _build(TextEncoding, parts)})
        beside = max(1, encoding.one_hot_width) if encoding.columns else 0
        if scorer.weights.shape != (scorer.text.width + beside, len(parts["classes"])):
            raise ValueError("the weights do not fit the terms")
        return _build(TopicModel, parts | {"scorer": scorer})
    scorer = _build(SCORERS[parts["kind"]], parts)
    scorer.check()
    return _build(OrderModel, parts | {"scorer": scorer, "threshold": float(parts["threshold"])})


def _fields(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def _build(cls: Any, parts: dict[str, Any]) -> Any:
    return cls(**{field.name: parts[field.name] for field in fields(cls)})
