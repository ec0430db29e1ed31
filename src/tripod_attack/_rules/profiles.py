"""Lurker's mother, scout and chaser presets, tuned for this village."""

from __future__ import annotations

import lurker
from tripod_attack._rules.difficulty import Difficulty

HOOD_HEIGHT = 21.0
INDOORS = "indoors"  # the name of the area within each building
_FOR_EVER = 1e5

MOTHER = lurker.Profile.preset("mother").replace(
    body={"height": 24, "eye_height": HOOD_HEIGHT - 1, "corpse_time": _FOR_EVER},
    movement={"walk_speed": 2.8, "run_speed": 2.8, "turn_speed": 50, "acceleration": 2.5},
    sight={"range": 46, "dark_range": 21, "vertical_range": 40},
    awareness={"gradual": True, "time": (0.5, 2.2), "dark": 0.3, "edge": 0.6, "drain": 5},
    attacks={
        "ray": {"ranged": True, "reach": 17, "wind_up": 1.4, "cooldown": 4, "damage": (30, 42)}
    },
)
SCOUT = lurker.Profile.preset("scout").replace(
    body={"radius": 0.8, "height": 1.0, "eye_height": 0.45, "corpse_time": _FOR_EVER},
    movement={
        "flies": True,
        "fly_height": 2.55,  # clear of the hedges
        "banned_areas": [INDOORS],  # so a house is a refuge from them, though not from chasers
        "walk_speed": 2.2,
        "run_speed": 3.6,
        "turn_speed": 110,
        "chase_gap": 5,
    },
    # Outside its own beam it sees little, unless a fire or a torch lights you up.
    sight={"range": 30, "dark_range": 4.5, "angle": 120},
    hearing={"sensitivity": 0.75, "muffled": 0.35},
    searchlight={"range": 18, "angle": 50},
    awareness={"gradual": True, "time": (0.7, 3.6), "dark": 0.3, "drain": 5, "jumpiness": 1.4},
    idle={"duration": (1.5, 3.5), "turn_speed": 35},
    wander={"distance": (0, 15)},
    search={"turn_speed": 70},
)
CHASER = lurker.Profile.preset("chaser").replace(
    body={"radius": 0.5, "height": 1.4, "eye_height": 1.2, "corpse_time": _FOR_EVER},
    movement={
        "personal_space": 1.9,
        "chase_gap": 2.2,
        "jump_height": 2.5,  # over a hedge, but not over the boundary or a wall between rooms
        "jump_distance": 3.5,
        "drop_height": 5,
        "gravity": 22,
    },
    sight={"dark_range": 6},
    hearing={"sensitivity": 0.4},
    # One at a time makes each attack, so 6 s hold three leaps and two bites at most.
    group={"attackers": 1, "surround": True},
    attacks={
        "leap": {
            "min_range": 1.0,
            "reach": 4.5,
            "wind_up": 0.7,
            "dash_speed": 14,
            "dash_distance": 8,
            "recovery": 1.2,  # A chaser is faster than you, so this is your chance to get away.
            "wall_stun": 1.5,
            "cooldown": 2.4,
            "damage": (24, 32),
        },
        # For someone on a table or in a corner, whom no leap can reach.
        "bite": {"reach": 1.3, "wind_up": 0.5, "recovery": 0.5, "cooldown": 3.2, "damage": (9, 13)},
    },
    search={"duration": 14},
)


def profiles_for(difficulty: Difficulty) -> dict[str, lurker.Profile]:
    """The three by name, as hard as a difficulty says."""
    chaser = CHASER.replace(movement={"run_speed": difficulty.chaser_speed})
    return {
        profile.name: profile.replace(
            attacks={
                name: {"damage": [amount * difficulty.harm for amount in attack.damage]}
                for name, attack in profile.attacks.items()
            },
            awareness={"time": [time / difficulty.keenness for time in profile.awareness.time]},
        )
        for profile in (MOTHER, SCOUT, chaser)
    }
