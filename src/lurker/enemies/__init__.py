"""Ready leaves for brains of your own, and the presets' brains, which are made of them.

Each reads its numbers from the enemy's profile, and uses only the public API of `lurker.Enemy`.
"""

from lurker.enemies._conditions import (
    has_route,
    remembers_target,
    sees_target,
    target_in_reach,
    target_near,
)
from lurker.enemies._fighting import attack, chase, report, stare
from lurker.enemies._presets import (
    chaser,
    guard,
    guard_tree,
    hunt,
    mother,
    roamer,
    scout,
    stalker,
    track_down,
    zombie,
)
from lurker.enemies._roaming import (
    go_home,
    idle,
    patrol,
    rejoin_pool,
    shamble,
    stand_watch,
    wander,
)
from lurker.enemies._seeking import hesitate, investigate, search

__all__ = [
    "attack",
    "chase",
    "chaser",
    "go_home",
    "guard",
    "guard_tree",
    "has_route",
    "hesitate",
    "hunt",
    "idle",
    "investigate",
    "mother",
    "patrol",
    "rejoin_pool",
    "remembers_target",
    "report",
    "roamer",
    "scout",
    "search",
    "sees_target",
    "shamble",
    "stalker",
    "stand_watch",
    "stare",
    "target_in_reach",
    "target_near",
    "track_down",
    "wander",
    "zombie",
]
