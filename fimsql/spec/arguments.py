"""Reads and checks single arguments, such as a fraction or a count. A bad one raises an error that names its option."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction as Ratio
from typing import Any

from fimsql.spec.errors import OptionError
from fimsql.spec.wording import nearest

Fraction = float | str


def texts(values: object) -> tuple[str, ...]:
    """One value or several, as distinct texts. Items of any type are matched by their text."""
    if values is None:
        return ()
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple(dict.fromkeys(str(value).lower() if isinstance(value, bool) else str(value) for value in several))


def choice(value: object, option: str, choices: Iterable[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise OptionError(f"`{option}={value}` is not one of {', '.join(choices)}.{nearest(str(value), choices)}")
    return value


def chance(value: Fraction, option: str) -> float:
    """Read a probability, which must lie strictly between 0 and 1."""
    chance = fraction(value, option)
    if chance == 1:
        raise OptionError(f"`{option}={value}` must be below 1.")
    return chance


def fraction(value: Any, option: str, zero: bool = False) -> float:
    """Read 0.01, "1%" or "1/100", which must lie in (0, 1], or in [0, 1] with `zero`."""
    try:
        if isinstance(value, bool):
            raise TypeError
        text = value.strip() if isinstance(value, str) else ""
        # A percentage is divided as a decimal, since 1.1 / 100 is not the double nearest to 0.011.
        number = float(Decimal(text[:-1]) / 100) if text.endswith("%") else float(Ratio(text) if "/" in text else value)
    except (ArithmeticError, TypeError, ValueError):
        raise OptionError(f"`{option}={value}` is not a fraction. Write it like 0.01 or 1%.") from None
    if 0 < number <= 1 or (zero and number == 0):
        return number
    message = f"`{option}={value}` must be {'at least' if zero else 'above'} 0 and at most 1."
    if 1 < number <= 100 and not text.endswith("%"):
        message += f" For a percentage write {number:g}%."
    if option == "min_support" and math.isfinite(number) and (number > 1 or number == 0):
        message += f" For a number of baskets use `min_count={max(1, round(number))}`."
    raise OptionError(message)


def whole(value: Any, option: str, least: int = 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        number = least - 1
    if isinstance(value, bool) or not least <= number < 2**62:
        raise OptionError(f"`{option}={value}` must be a whole number, {least} or more.")
    return number
