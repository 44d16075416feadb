"""Turns an mpi4py communicator into Lamina's. Nothing loads MPI until one is passed."""

import functools
import importlib
from typing import Any

from lamina import _core
from lamina._types import Comm


class _Collectives:
    """For an mpi4py on another MPI than Lamina's, or a Lamina without one."""

    def __init__(self, comm: Comm) -> None:
        self._comm = comm.Dup()
        self.rank = comm.rank
        self.size = comm.size

    def gather(self, everyones: memoryview, own: memoryview) -> None:
        self._comm.Allgather(own, everyones)

    def sum(self, values: memoryview) -> None:
        self._comm.Allreduce(_mpi4py().IN_PLACE, values.cast("d"))


def _mpi4py() -> Any:  # noqa: ANN401
    return importlib.import_module("mpi4py.MPI")


@functools.cache
def _attribute_key() -> int:
    return int(_mpi4py().Comm.Create_keyval())


def _wrapped(comm: Comm) -> _core.Communicator:
    if _mpi4py().get_vendor()[0] != _core.mpi_vendor:
        return _core.Communicator.from_collectives(_Collectives(comm))
    capsule = importlib.import_module("lamina._mpi").duplicate(comm.py2f())
    return _core.Communicator.from_capsule(capsule)


def communicator(comm: Comm) -> _core.Communicator:
    """The first call with each `comm` is collective. The result lives as long as `comm` does."""
    if not hasattr(comm, "py2f") or not comm:
        raise TypeError(f"lamina: comm = {comm!r}: must be an mpi4py communicator")
    ranks: _core.Communicator | None = comm.Get_attr(_attribute_key())
    if ranks is None:
        ranks = _wrapped(comm)
        comm.Set_attr(_attribute_key(), ranks)
    return ranks
