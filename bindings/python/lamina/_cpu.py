"""Refuses a CPU on which the kernels would end the program with an illegal instruction."""

import ctypes
from pathlib import Path

_ask = ctypes.CDLL(str(Path(__file__).with_name("libcpu_check.so"))).lamina_missing_instructions
_ask.restype = ctypes.c_char_p

if _missing := _ask():
    raise ImportError(
        f"this Lamina was built for CPUs with {_missing.decode()}, which this one lacks: "
        "install it from its sources on this machine, with `pip install .`"
    )
