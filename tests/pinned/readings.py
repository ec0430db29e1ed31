"""What release 0.1.0's public API shows of a world, as plain data.

The lists of attributes are that release's, so a new attribute changes no reading.
"""

from collections.abc import Mapping

import numpy as np

import lurker

EVENT = (
    "time enemy victim target source body link attacker killer old new position origin aim "
    "start end duration damage loudness"
)
BODY = "id alive in_play team position velocity radius height health max_health"
TARGET = f"{BODY} noise_radius"
ENEMY = (
    f"{BODY} facing eye state group home route route_graph pool link move_status destination "
    "brain_enabled stunned attacking attack_ready jumpy target visible last_known searchlight "
    "sight_range sight_angle blackboard"
)
MEMORY = "position velocity time source target"
FOOTSTEPS = "growth run_speed run_boost walk_radius run_radius decay"
FIXTURES = {
    "doors": "id outline open",
    "obstacles": "id outline position blocks",
    "areas": "id outline name",
    "links": "id start end two_way kind",
    "lights": "id position direction range angle intensity on bearer",
    "hiding_places": "id outline found_within",
    "pools": "id position size waiting members enabled",
}


def plain(value):
    """A value as JSON holds it. A handle becomes its class and id, as in ``"Enemy 3"``."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case np.ndarray() | np.generic():
            return value.tolist()
        case lurker.Event():
            names = [name for name in EVENT.split() if hasattr(value, name)]
            return {"event": type(value).__name__} | read(value, " ".join(names))
        case lurker.Memory():
            return read(value, MEMORY)
        case lurker.debug.Dot():
            return read(value, "position colour size")
        case Mapping():
            return {str(plain(key)): plain(each) for key, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
    return f"{type(value).__name__} {value.id}"


def read(thing, names):
    """Some attributes of a thing, or None for none."""
    return thing and {name: plain(getattr(thing, name)) for name in names.split()}


def of_target(target):
    return read(target, TARGET) | {"footsteps": read(target.footsteps, FOOTSTEPS)}


def of_enemy(enemy):
    targets = enemy.world.targets
    why = enemy.explain(targets[0]) if targets else None
    return read(enemy, ENEMY) | {
        "profile": enemy.profile.name,
        "group_blackboard": enemy.group and plain(enemy.group_blackboard),
        "memory": read(enemy.memory, MEMORY),
        "memories": [read(enemy.memory_of(each), MEMORY) for each in targets],
        "awareness": [enemy.awareness(each) for each in targets],
        "alertness": [enemy.alertness(each) for each in targets],
        "why": read(why, "reason since"),
        "searching": enemy.belief is not None,
    }


def of_world(world, most_enemies=None):
    """Each body and fixture under its own name, and the rest under ``"World"``."""
    things = {"World": read(world, "time ambient_light") | {"beliefs": len(world.beliefs)}}
    things |= {plain(each): of_target(each) for each in world.targets}
    things |= {plain(each): of_enemy(each) for each in world.enemies[:most_enemies]}
    for kind, names in FIXTURES.items():
        things |= {plain(each): read(each, names) for each in getattr(world, kind)}
    return things
