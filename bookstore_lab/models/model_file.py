"""The model file: a zip of one JSON manifest and plain arrays. See docs/model-file.md."""

import json
import os
import zipfile
import zlib
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from bookstore_lab.errors import InputError
from bookstore_lab.models import order_model
from bookstore_lab.models.order_model import OrderModel

if TYPE_CHECKING:
    from bookstore_lab.models.text.saving import TopicModel

FORMAT, VERSION = "bookstore-lab model", 2
MOST_BYTES = 2**30
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(LookupError, TypeError, ValueError, OverflowError, AttributeError),
)


def write_model(model: "OrderModel | TopicModel", file: IO[bytes]) -> None:
    if isinstance(model, OrderModel):
        parts = order_model.to_parts(model)
    else:
        from bookstore_lab.models.text import saving

        parts = saving.to_parts(model)
    arrays: dict[str, np.ndarray] = {}
    manifest = {"format": FORMAT, "version": VERSION, **_without_arrays(parts, "", arrays)}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        # Entries opened like this are dated 1980, so one model always gives the same bytes.
        with archive.open("manifest.json", "w") as entry:
            entry.write(json.dumps(manifest, indent=1, allow_nan=False).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}npy", "w") as entry:
                np.save(entry, array, allow_pickle=False)


def read_model(path: str | os.PathLike[str]) -> "OrderModel | TopicModel":
    if not Path(path).is_file():
        raise InputError(f"{path} does not exist.", "Give a model file written with --save.")
    try:
        parts = _read_parts(path)
        if parts["version"] <= VERSION and parts["kind"] == "topics":
            from bookstore_lab.models.text import saving

            return saving.from_parts(parts)
        if parts["version"] <= VERSION:
            return order_model.from_parts(parts)
    except _DAMAGE:
        raise InputError(
            f"{path} is not a bookstore-lab model, or is truncated or damaged.",
            "Copy it again, or write a new one with --save.",
        ) from None
    raise InputError(
        f"{path} has model format version {parts['version']}, from a newer bookstore-lab.",
        f"This one reads up to version {VERSION}; upgrade it.",
    )


def _without_arrays(value: Any, path: str, arrays: dict[str, np.ndarray]) -> Any:
    """Move each array to `arrays`, under a name that says where it belongs: "parts.1.limit."."""
    if isinstance(value, np.ndarray):
        arrays[path] = value
        return None
    if isinstance(value, dict):
        return {key: _without_arrays(v, f"{path}{key}.", arrays) for key, v in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return [_without_arrays(v, f"{path}{n}.", arrays) for n, v in enumerate(value)]
    return value


def _read_parts(path: str | os.PathLike[str]) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MOST_BYTES:
            raise ValueError("too large")
        parts = json.loads(archive.read("manifest.json"))
        if parts["format"] != FORMAT or parts["version"] < 1:
            raise ValueError("foreign")
        for name in archive.namelist() if parts["version"] <= VERSION else ():
            if name.endswith(".npy"):
                *way, key, _ = name.split(".")
                owner = parts
                for step in way:
                    owner = owner[int(step) if isinstance(owner, list) else step]
                with archive.open(name) as entry:
                    owner[key] = np.lib.format.read_array(entry, allow_pickle=False)
    return parts
