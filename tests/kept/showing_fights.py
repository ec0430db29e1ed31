"""What release 0.2.0 added to what the public API shows of a world.

The lists of attributes are that release's, so a new attribute changes no reading.
"""

from kept import showing
from pinned.readings import plain, read
from pinned.sites import TICK

ENEMY = (
    "attack_name attack_progress recovering stance speed_factor gaze leader claimed airborne squad"
)
FIXTURES = {
    "doors": "opened_by open_time opening",
    "links": "enabled",
    "platforms": "id position width",
    "directors": "id phase intensity pressure wave finished members hunter enabled",
}


def of_enemy(enemy):
    rounds = {name: enemy.rounds(name) for name in enemy.profile.attacks}
    cover = read(enemy.cover, "hide peek stance")
    return read(enemy, ENEMY) | {"rounds": rounds, "cover": cover}


def of_world(world):
    notes = {
        enemy: dict(enemy.blackboard) for enemy in world.enemies if enemy.profile.name == "dummy"
    }
    for enemy in notes:  # A test reads these itself, since JSON would lose their types.
        enemy.blackboard.clear()
    things = showing.of_world(world)
    for enemy, blackboard in notes.items():
        enemy.blackboard.update(blackboard)
    for enemy in world.enemies:
        things[plain(enemy)] |= of_enemy(enemy)
    for kind, names in FIXTURES.items():
        for each in getattr(world, kind):
            things[plain(each)] = things.get(plain(each), {}) | read(each, names)
    for director in world.directors:
        things[plain(director)]["stress"] = [director.stress(each) for each in world.targets]
    things["Level"]["side_view"] = world.level.side_view
    things["Projectiles"] = read(world.projectiles, "positions velocities ids heights names")
    return things


def first_times(world, seconds):
    """When each kind of event first befalls each body, with nobody at the controls."""
    times = {}
    for _ in range(round(seconds / TICK)):
        for event in world.step(TICK):
            who = next(filter(None, (getattr(event, key, None) for key in _SUBJECTS)), None)
            times.setdefault(f"{type(event).__name__} {plain(who)}", event.time)
    return times


_SUBJECTS = ("enemy", "victim", "attacker", "director")
