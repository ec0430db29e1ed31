"""The table of scenes. This module is light, so that ``--help`` can list them."""

from __future__ import annotations

from typing import NamedTuple


class Scene(NamedTuple):
    """A family of enemies, and how to show it off."""

    map: str
    """The function in ``_maps`` that makes its own level."""
    kinds: tuple[str, ...]
    """The presets that fill another level, in turn."""
    room: float
    """Square metres for each enemy, where they are placed at random."""
    hint: str
    layers: tuple[str, ...] = ("cones", "noise")
    span: float = 49.0
    """Metres across the window at first."""
    ambient_light: float = 1.0
    """Under 1, lamps are lit, and the enemies hunt as one group with searchlights."""
    giants: tuple[str, ...] = ()
    """Presets of which there is one, at the goal unless a marker places it."""
    fights: bool = False
    """The player has a gun and a companion, and wins when every enemy is dead."""
    squads: bool = False
    """The enemies form squads, and the player has no companion but a longer gun."""


SCENES = {
    "guards": Scene(
        "manor",
        ("guard", "guard_tree"),
        160,
        "Slip past the guards to the gold ring. Hedges hide you.",
    ),
    "roamers": Scene(
        "ruins",
        ("roamer",),
        300,
        "Roamers see far and hear through walls. Creep to the gold ring.",
        span=64,
    ),
    "zombies": Scene(
        "streets",
        ("zombie",),
        80,
        "Zombies see all round. Break the line of sight, and run for the gold ring.",
        layers=("noise", "memory"),
        span=52,
    ),
    "tripod": Scene(
        "common",
        ("scout",),
        400,
        "If a scout sees you, chasers drop from the mother. Reach the gold ring.",
        span=76,
        giants=("mother",),
    ),
    "stealth": Scene(
        "depot",
        ("stalker",),
        250,
        "Keep to the dark, and hide in the green. Violet is where they think you could be.",
        layers=("light", "belief", "noise", "awareness"),
        ambient_light=0.1,
    ),
    "arena": Scene(
        "arena",
        ("archer", "charger"),
        200,
        "Hold the mouse button to shoot. Orange shows where a blow will fall.",
        layers=("attacks", "projectiles"),
        span=40,
        giants=("boss",),
        fights=True,
    ),
    "squad": Scene(
        "compound",
        ("soldier",),
        300,
        "Hold the mouse button to shoot. Keep to cover, and watch your flanks.",
        layers=("claims", "projectiles"),
        span=50,
        fights=True,
        squads=True,
    ),
}

DEFAULT = "guards"
PLATFORMER = "platformer"
"""The scene of side views, which has rules and a window of its own."""
NAMES = (*SCENES, PLATFORMER)

MIXED = Scene(
    "", ("guard", "roamer", "zombie", "guard_tree", "scout"), 160, "Get to the gold ring alive."
)
"""For a level that is given with no scene."""
