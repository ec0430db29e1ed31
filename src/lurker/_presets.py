"""How lower layers find the presets, which are made in layers above them.

The top of the package hands over the functions that load them, so that nothing imports upwards.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

brains: Callable[[], Mapping[str, Any]]
"""Gives the root node of each preset's brain, by name."""

profile: Callable[[str], Any]
"""Gives the preset profile of a name."""
