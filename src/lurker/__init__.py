"""Enemy AI for Python games: sight, hearing, memory, navigation, crowds and combat.

Names load at first use, so that ``lurker --help`` does not wait for Numba. ``__init__.pyi`` lists
them, for type checkers and for this module alike.
"""

import pathlib
import re
from collections.abc import Mapping
from typing import Any

from lurker import _imports, _presets

_STUB = pathlib.Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_HOMES = {name: home for home, name in re.findall(r"^from (\S+) import (\w+) as", _STUB, re.M)}
_PACKAGES = ("brains", "debug", "enemies", "engines", "playtest", "tactics")

__all__ = sorted(_HOMES)


def _preset_brains() -> Mapping[str, Any]:
    from lurker.enemies._presets import BRAINS

    return BRAINS


def _preset_profile(name: str) -> Any:
    from lurker.simulation.profiles._profile import Profile

    return Profile.preset(name)


_presets.brains, _presets.profile = _preset_brains, _preset_profile


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return _imports.load(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module 'lurker' has no attribute {name!r}")
    value = globals()[name] = getattr(_imports.load(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, *_PACKAGES]
