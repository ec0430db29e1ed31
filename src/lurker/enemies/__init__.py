"""Ready leaves for brains of your own, and the presets' brains, which are made of them.

Each reads its numbers from the enemy's profile, and acts only through the public API.
"""

from lurker.enemies._conditions import (
    has_route,
    health_below,
    remembers_target,
    sees_target,
    target_in_reach,
    target_near,
)
from lurker.enemies._covering import fight_from_cover, take_cover
from lurker.enemies._escorting import escort, leader_threatened, leash_run_out
from lurker.enemies._fighting import attack, chase, enrage, report, stare, use_attack
from lurker.enemies._manoeuvres import flank, flee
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
    medic,
    mother,
    roamer,
    scout,
    soldier,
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
from lurker.enemies._soldier import in_contact
from lurker.enemies._squads import has_squad_leader, keep_formation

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
    "fight_from_cover",
    "flank",
    "flee",
    "go_home",
    "guard",
    "guard_tree",
    "has_route",
    "has_squad_leader",
    "health_below",
    "hesitate",
    "hunt",
    "idle",
    "in_contact",
    "investigate",
    "jumper",
    "keep_formation",
    "keep_range",
    "leader_threatened",
    "leash_run_out",
    "medic",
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
    "soldier",
    "stalker",
    "stand_watch",
    "stare",
    "take_cover",
    "target_in_reach",
    "target_near",
    "track_down",
    "use_attack",
    "walker",
    "wander",
    "zombie",
]
