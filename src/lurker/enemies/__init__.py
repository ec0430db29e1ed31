"""Ready leaves for brains of your own, and the presets' brains, which are made of them.

Each reads its numbers from the enemy's profile, and uses only the public API of `lurker.Enemy`.
"""

from lurker.enemies._conditions import (
    has_route,
    health_below,
    remembers_target,
    sees_target,
    target_in_reach,
    target_near,
)
from lurker.enemies._escorting import escort, leader_threatened, leash_run_out
from lurker.enemies._fighting import attack, chase, enrage, report, stare, use_attack
from lurker.enemies._pacing import pace
from lurker.enemies._presets import (
    archer,
    boss,
    charger,
    chaser,
    companion,
    drone,
    guard,
    guard_tree,
    hunt,
    jumper,
    mother,
    roamer,
    scout,
    stalker,
    track_down,
    walker,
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
from lurker.enemies._skirmishing import keep_range, open_fire

__all__ = [
    "archer",
    "attack",
    "boss",
    "charger",
    "chase",
    "chaser",
    "companion",
    "drone",
    "enrage",
    "escort",
    "go_home",
    "guard",
    "guard_tree",
    "has_route",
    "health_below",
    "hesitate",
    "hunt",
    "idle",
    "investigate",
    "jumper",
    "keep_range",
    "leader_threatened",
    "leash_run_out",
    "mother",
    "open_fire",
    "pace",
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
    "use_attack",
    "walker",
    "wander",
    "zombie",
]
