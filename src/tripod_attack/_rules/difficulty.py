"""What the three difficulties change."""

from __future__ import annotations

from typing import NamedTuple

from tripod_attack._settings import DifficultyName


class Difficulty(NamedTuple):
    """``harm`` multiplies all damage, and ``keenness`` how quickly you are noticed."""

    about: str
    scouts: int
    chasers: int
    burst: int
    chaser_speed: float
    harm: float
    keenness: float
    healing: float  # health a second
    rest: float  # the least seconds between one hunt and the next


DIFFICULTIES: dict[DifficultyName, Difficulty] = {
    "easy": Difficulty(
        "Fewer machines, and slower to notice you.", 15, 3, 2, 6.8, 0.45, 0.6, 3.0, 120
    ),
    "normal": Difficulty("Keep low, and keep the torch off.", 20, 4, 3, 8.0, 0.7, 0.85, 1.5, 80),
    "hard": Difficulty("If they see you, it is probably over.", 24, 8, 4, 8.6, 1.2, 1.3, 0.8, 40),
}
