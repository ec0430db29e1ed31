"""The names under which a save keeps things. They are the format: never change one."""

from lurker.simulation._fixtures import Area, Door, Link, Obstacle
from lurker.simulation._lights import HidingPlace, Light

FIXTURES = {"door": Door, "obstacle": Obstacle, "area": Area, "link": Link}
FIXTURES |= {"light": Light, "hiding_place": HidingPlace}

# Each is an attribute of the handle, less its leading underscore.
ENEMY_NUMBERS = (
    *("alive", "followed", "health", "state", "order", "commanded", "brain_enabled"),
    *("own_brain", "group", "ready_at", "stunned_until", "remove_at"),
)
ENEMY_VALUES = ("blackboard", "mail", "home", "leader", "link", "pool")
TARGET_NUMBERS = (
    *("alive", "followed", "health", "max_health", "team", "radius", "height", "standing"),
)

SENSE_TABLES = ("watchers", "traces", "presences")
NOT_SAVED = ("team",)  # Teams are numbered afresh on loading.
