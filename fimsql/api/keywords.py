"""Makes `**options: Unpack[SomeOptions]` behave like keywords that were written out."""

from __future__ import annotations

import functools
import inspect
import typing
from collections.abc import Callable, Mapping
from typing import Any, ParamSpec, TypeVar

from fimsql.spec.errors import FimsqlError
from fimsql.spec.wording import nearest

P = ParamSpec("P")
T = TypeVar("T")


def takes_keywords(function: Callable[P, T]) -> Callable[P, T]:
    """Editors read the annotation. Notebooks and `help` read the signature, so each keyword is added to that too."""
    signature = inspect.signature(function)
    *own, rest = signature.parameters.values()
    (declared,) = typing.get_args(eval(rest.annotation, function.__globals__))
    added = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is bool else None)
        for name, kind in typing.get_type_hints(declared).items()
    ]
    signature = signature.replace(parameters=[*own, *added])
    names = signature.parameters

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        for name in keywords.keys() - names.keys():
            raise TypeError(f"{function.__qualname__}() takes no keyword {name!r}.{nearest(name, names)}")
        try:
            return function(*arguments, **keywords)
        except FimsqlError as error:
            if "self" not in names:  # a result's method can still be helped by the options that `mine` takes
                error.keep_remedies(names)
            raise

    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


def among(options: Mapping[str, Any], declared: Any) -> Any:
    """Those of the options that one TypedDict declares."""
    return {name: value for name, value in options.items() if name in declared.__annotations__}
