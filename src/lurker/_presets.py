"""How lower layers find the presets, which are made in layers above them.

The top of the package hands over the functions that load them, so that nothing imports upwards.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

RESERVED = ("chaser", "guard", "guard_tree", "mother", "roamer", "scout", "stalker", "zombie")
"""The presets of the first release. A later one gives way to a game's own file or brain of about
the same name, which may be older than it."""

brains: Callable[[], Mapping[str, Any]]
"""Gives the root node of each preset's brain, by name."""

profile: Callable[[str], Any]
"""Gives the preset profile of a name."""
