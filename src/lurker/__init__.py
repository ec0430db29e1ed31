"""Enemy AI for Python games: sight, hearing, memory, navigation, crowds and combat.

Names load at first use, so that ``lurker --help`` does not wait for Numba. ``__init__.pyi`` lists
them, for type checkers and for this module alike.
"""

import importlib
import pathlib
import re
from typing import Any

_STUB = pathlib.Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: home for home, name in re.findall(r"^from (\S+) import (\w+) as", _STUB, re.M)}
_PACKAGES = ("brains", "debug", "enemies", "engines", "playtest")

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'lurker' has no attribute {name!r}")
    value = globals()[name] = getattr(importlib.import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, *_PACKAGES]
