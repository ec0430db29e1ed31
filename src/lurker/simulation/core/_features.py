"""The features that a game can prepare by name, since no profile tells that it will use them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, cast, get_args

from lurker._errors import BadValueError, suggest

Feature = Literal[
    "paths",
    "doors",
    "obstacles",
    "areas",
    "links",
    "cells",
    "platforms",
    "lights",
    "stealth",
    "projectiles",
    "sphere_casts",
    "tactics",
    "looks",
    "dashes",
    "launches",
]
Features = Iterable[Feature] | Feature | Literal["all"]

FEATURES: tuple[Feature, ...] = get_args(Feature)
EDITS: frozenset[Feature] = frozenset(
    {"doors", "obstacles", "areas", "links", "cells", "platforms"}
)
"""Those that change the meshes."""


def checked_features(given: Features) -> list[Feature]:
    """The features that a game has named."""
    names = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for name in names:
        if not isinstance(name, str) or name not in (*FEATURES, "all"):
            raise BadValueError(
                f"features cannot hold {name!r}. {suggest(name, ('all', *FEATURES))}"
            )
    return [*FEATURES] if "all" in names else cast(list[Feature], names)
