"""Types of the commands' options."""

import math


def positive_number(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def positive_integer(text: str) -> int:
    return int(positive_number(str(int(text))))
