"""The files that the commands write."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path


def check_outputs(paths: Iterable[Path], *, overwrite: bool) -> None:
    """Refuse, before the work starts, what could not or must not be written after it."""
    for path in paths:
        if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
            raise OSError(f"cannot write into the folder {path.parent}")
        if path.is_dir():
            raise OSError(f"{path} is a folder")
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} exists: pass --overwrite, or another --output")


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a file to write to, which takes the place of `path` once it is complete."""
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
