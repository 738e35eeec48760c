"""Outputs are written whole or not at all, and never over an input."""

import os
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from bookstore_lab.errors import InputError


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    sources, seen = [path for path in inputs if path.exists()], set()
    for target in targets:
        folder = next(parent for parent in target.absolute().parents if parent.exists())
        if target.exists() and any(target.samefile(source) for source in sources):
            problem = "is also an input, and would be overwritten"
        elif target.resolve() in seen:
            problem = "is named for two outputs"
        elif target.exists() and not target.is_file():
            problem = "exists, and is not a regular file"
        elif not (folder.is_dir() and os.access(folder, os.W_OK)):
            problem = f"cannot be written, since {folder} is not a writable folder"
        else:
            seen.add(target.resolve())
            continue
        raise InputError(f"{target} {problem}.", "Choose another path for the output.")


def write_all(
    outputs: list[tuple[Path, Callable[[IO[bytes]], object]]], inputs: Iterable[Path] = ()
) -> None:
    """Each output goes to a draft beside it. Only when all are done do they take their names."""
    check_targets([path for path, _ in outputs], inputs)
    drafts: dict[Path, Path] = {}
    try:
        for path, write in outputs:
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{secrets.token_hex(8)}.part")
            with drafts[target].open("xb") as file:
                if target.exists():  # a private file stays private
                    drafts[target].chmod(target.stat().st_mode)
                write(file)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror or error}.",
            "Check the path and the free space.",
        ) from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
