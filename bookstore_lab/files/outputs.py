"""Outputs are written whole or not at all, and never over an input."""

import errno
import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

from bookstore_lab.errors import InputError


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    sources, seen = list(inputs), set()
    for target in targets:
        with _explained(target):
            folder = next(parent for parent in target.absolute().parents if parent.exists())
            if _is_among(target, sources):
                problem = "is also an input, and would be overwritten"
            elif target.resolve() in seen:
                problem = "is named for two outputs"
            elif target.exists() and not target.is_file():
                problem = "exists, and is not a regular file"
            elif not (folder.is_dir() and os.access(folder, os.W_OK)):
                problem = f"cannot be written, because {folder} is not a writable folder"
            else:
                if target.exists():  # This fails if the file is read-only, or open in Excel.
                    target.open("ab").close()
                seen.add(target.resolve())
                continue
        raise InputError(f"{target} {problem}.", "Choose another path for the output.")


def write_all(
    outputs: list[tuple[Path, Callable[[IO[bytes]], object]]],
    inputs: Iterable[Path] = (),
    stale: Iterable[Path] = (),
) -> None:
    """Write every output and remove every `stale` file, or else leave all as it was.

    Each output goes to a draft beside it. Only when all are done do they take their names.
    """
    targets, sources = [path for path, _ in outputs], list(inputs)
    check_targets(targets, sources)
    unwanted = [path for path in stale if path.is_file() and not _is_among(path, sources + targets)]
    with ExitStack() as tidy, ExitStack() as undo:
        drafts = {}
        for path, write in outputs:
            with _explained(path):
                drafts[path] = _write_draft(path.resolve(), write, undo)
        for path, draft in drafts.items():
            with _explained(path):
                _replace(path.resolve(), draft, undo, tidy)
        for path in dict.fromkeys(unwanted):
            with _explained(path, "removed"):
                _replace(path, None, undo, tidy)
        undo.pop_all()


def _write_draft(target: Path, write: Callable[[IO[bytes]], object], undo: ExitStack) -> Path:
    for folder in reversed(target.parents):
        if not folder.exists():
            undo.callback(_quietly, folder.rmdir)
            folder.mkdir(exist_ok=True)
    draft = _spare_name(target)
    undo.callback(_quietly, draft.unlink)
    with draft.open("xb") as file:
        if target.exists():  # A private file stays private.
            draft.chmod(target.stat().st_mode)
        write(file)
    return draft


def _replace(target: Path, draft: Path | None, undo: ExitStack, tidy: ExitStack) -> None:
    """Put the draft, or nothing, in the target's place. The old file is kept until the end."""
    if target.exists():
        old = _spare_name(target)
        tidy.callback(_quietly, old.unlink)
        try:
            os.link(target, old)
        except OSError:  # Some file systems have no links.
            shutil.copy2(target, old)
        undo.callback(_quietly, lambda: old.replace(target))
    else:
        undo.callback(_quietly, target.unlink)
    if draft:
        draft.replace(target)
    else:
        target.unlink()


def _spare_name(target: Path) -> Path:
    return target.with_name(f".{secrets.token_hex(8)}.part")


def _is_among(path: Path, others: list[Path]) -> bool:
    return path.exists() and any(other.exists() and path.samefile(other) for other in others)


def _quietly(step: Callable[[], object]) -> None:
    """A step of cleaning up that fails must not hide the first error."""
    with suppress(OSError):
        step()


@contextmanager
def _explained(path: Path, action: str = "written") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = "Free some space, or write to another disk."
        elif isinstance(error, PermissionError):
            remedy = "Close it if another program has it open, or choose another path."
        else:
            remedy = "Check the path."
        raise InputError(
            f"{path} cannot be {action}: {error.strerror or error}. No file was changed.", remedy
        ) from None
