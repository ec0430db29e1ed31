"""What the public API shows of a kept file. The release's own answers are kept beside each file."""

import json
import math
import tomllib
from pathlib import Path
from types import SimpleNamespace

from pinned import readings
from pinned.readings import plain, read
from pinned.sites import TICK

LAYERS = (
    "markers light belief fixtures routes cones ranges noise paths memory sightings bodies "
    "awareness states"
)
RECORDED_BODY = "id name team alive health max_health radius height position noise_radius"
RECORDED_ENEMY = (
    f"{RECORDED_BODY} facing eye sight_range sight_angle route group state reason since commanded "
    "move_status attacking stunned awareness visible target last_known known_by known_at path "
    "blackboard explanations explained_at"
)
# Across the walls, the dug and built cells, the crate, the hedge, the pit and the smoke that went.
_LINES = [
    *(((x - 2, 11.5), (x + 2, 11.5)) for x in (20.5, 40.5)),
    ((31, 5), (34, 5)),
    ((3.5, 13), (3.5, 16)),
    ((47, 9), (51, 9)),
    ((47, 6.5), (51, 6.5)),
    ((25, 3), (28, 3)),
    ((3, 21), (8, 21)),
    ((55, 10), (59, 10)),
    ((51.5, 13.5), (53.5, 13.5)),
]
_LIT = [(27, 15), (30, 14), (38, 5), (35, 3), (37, 17), (10, 10)]
_SEARCHED = [(27, 14), (30, 18), (24, 10)]


class Release:
    """The files that one release wrote."""

    def __init__(self, version):
        self.folder = Path(__file__).with_name(version)

    def shown(self, name):
        """What it showed of one of them."""
        return json.loads((self.folder / f"{name}.json").read_text("utf-8"))


def cast_of(world, names):
    """The handles behind names such as ``"Enemy 3"``, by their parts in the game."""

    def found(name):
        return [*map(found, name)] if isinstance(name, list) else world.find(int(name.split()[1]))

    return SimpleNamespace(**{part: found(name) for part, name in names.items()})


def of_level(level):
    markers = [read(each, "name position properties") for each in level.markers]
    return read(level, "dimensions up units_per_metre bounds") | {"markers": markers}


def of_world(world):
    """All that a save holds, as far as the API shows it. It draws from each enemy's ``random``."""
    things = readings.of_world(world) | {"Level": of_level(world.level)}
    for enemy in world.enemies:
        running = [line.strip() for line in (enemy.brain_text() or "").splitlines() if "*" in line]
        things[plain(enemy)] |= {"running": running, "next_draw": enemy.random.random()}
        things[f"Profile {enemy.profile.name}"] = tomllib.loads(enemy.profile.to_toml())
    return things


def of_places(world, site):
    """What the level's changes, the lights and the searches add up to."""
    at, metre = site.at, site.scale
    return {
        "clear": [world.line_of_sight(at(*a, 0.5), at(*b, 0.5)) for a, b in _LINES],
        "direct": [_is_direct(world, at(*a), at(*b)) for a, b in _LINES],
        "light": [world.light_at(at(*each, 1)) for each in _LIT],
        "searchers": [plain(each.searchers) for each in world.beliefs],
        "chances": [
            [each.chance_within(at(*place), 4 * metre) for place in _SEARCHED]
            for each in world.beliefs
        ],
    }


def _is_direct(world, start, goal):
    path = world.path(start, goal)
    return path.complete and path.length < 1.01 * math.dist(start, goal)


def sequel(world, seconds):
    """The events of playing on with nobody at the controls."""
    return [plain(event) for _ in range(round(seconds / TICK)) for event in world.step(TICK)]


def of_recording(recording):
    things = {"Level": of_level(recording.level), "Span": read(recording, "start end complete")}
    things["Events"] = [read(each, "kind time fields ids") for each in recording.events]
    for share in (0.3, 1):
        moment = recording.at(recording.start + share * (recording.end - recording.start))
        now = f"at tick {moment.tick}"
        for id, enemy in moment.enemies.items():
            running = [label for _, label, runs in enemy.brain if runs]
            things[f"Enemy {id} {now}"] = read(enemy, RECORDED_ENEMY) | {"running": running}
        for id, target in moment.targets.items():
            things[f"Target {id} {now}"] = read(target, RECORDED_BODY)
        for id, settings in moment.fixtures.items():
            things[f"Fixture {id} {now}"] = plain(settings)
    return things


def differences(then, now, slack=None, where=""):
    """Each value that is no longer as it was. New keys are allowed, except in a blackboard.

    ``slack`` gives, by key, how far the numbers beneath it may be off.
    """
    slack = slack or {}
    if isinstance(then, dict) and isinstance(now, dict):
        if "blackboard" in where and then.keys() != now.keys():
            yield f"{where}: had the keys {list(then)}, and has {list(now)}"
        for key, value in then.items():
            within = slack | {None: slack[key]} if key in slack else slack
            yield from differences(value, now.get(key, "missing"), within, f"{where}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, slack, f"{where}/{place}")
    elif isinstance(then, float) and isinstance(now, float):
        if not math.isclose(then, now, rel_tol=1e-9, abs_tol=slack.get(None, 1e-9)):
            yield f"{where}: was {then}, and is {now}"
    elif then != now:
        yield f"{where}: was {then!r}, and is {now!r}"
