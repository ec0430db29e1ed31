"""How a squad works together. It has no commander: its members keep notes that they all read.

The notes are in the group's blackboard, under ``"squad"``, and so are saved with it.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from lurker import tactics
from lurker.brains import FAILURE, RUNNING, Run, Status, action, condition

if TYPE_CHECKING:
    from lurker.geometry._frame import Point
    from lurker.simulation.api._answers import Memory
    from lurker.simulation.api._body import Body
    from lurker.simulation.api._enemy import Enemy

_CHORUS = 4.0  # seconds for which a line is not repeated
_TELLS_EVERY = 0.6  # seconds
_UNDER_FIRE = 5.0  # seconds
_FIGHT_OVER = 20.0  # seconds with nobody in it, after which the next is another fight
_FIRST_FLANK, _NEXT_FLANK, _RETRY_FLANK = 2.5, 5.0, 1.5  # seconds
_FIT_TO_FLANK = 0.5  # of its health
_BOUND = 1.5  # seconds that one has to fall back in, before the next goes
_IN_STEP = 0.3  # seconds between looks at its place in a formation
_CATCH_UP = 1.0  # metres a second faster, for each metre out of place


def notes_of(enemy: Enemy, now: float) -> dict[str, Any]:
    """Its squad's notes on the present fight. Times are those until which something holds."""
    notes: dict[str, Any] = enemy.group_blackboard.setdefault("squad", {})
    if now > notes.get("fighting", -1.0):
        notes.clear()
        notes.update(strength=len(enemy.squad), told=0.0, moving=0.0, reloading=0.0, covered=0.0)
        notes.update(no_flank=now + _FIRST_FLANK, flanker=0, fell_back=[], said={})
    notes["fighting"] = now + _FIGHT_OVER
    return notes


def call_out(enemy: Enemy, now: float, line: str) -> None:
    """Bark a line, unless one of its squad has just said the same."""
    if enemy.group is not None:
        said = notes_of(enemy, now)["said"]
        if now < said.get(line, 0.0):
            return
        said[line] = now + _CHORUS
    enemy.bark(line)


def share_sighting(enemy: Enemy, now: float) -> None:
    """Tell the squad what it sees, unless somebody has just done so."""
    if enemy.group is not None and now >= (notes := notes_of(enemy, now))["told"]:
        if not notes["told"]:
            enemy.bark("contact")
        notes["told"] = now + _TELLS_EVERY
        enemy.tell_squad()


def share_wound(enemy: Enemy, now: float, memory: Memory | None) -> None:
    """Shot by somebody that it cannot see, it tells the squad where from."""
    if memory and memory.source == "hurt" and memory.target and now - memory.time < _TELLS_EVERY:
        share_sighting(enemy, now)


def note_hit_in_the_open(enemy: Enemy, now: float) -> None:
    """The others need not wait for their turn to be shot."""
    if enemy.group is not None:
        notes_of(enemy, now)["under_fire"] = now + _UNDER_FIRE


def is_under_fire(enemy: Enemy, now: float) -> bool:
    """Whether one of its squad has lately been hit in the open."""
    return enemy.group is not None and bool(now < notes_of(enemy, now).get("under_fire", 0.0))


def front_of(enemy: Enemy) -> Point:
    """The middle of the rest of its squad, or with none where it stands."""
    others = [each.position for each in enemy.squad if each is not enemy] or [enemy.position]
    return tuple(math.fsum(parts) / len(others) for parts in zip(*others, strict=True))


def may_flank(enemy: Enemy, now: float) -> bool:
    """Whether it is its turn to go round, with somebody left in cover to keep firing."""
    notes = notes_of(enemy, now)
    if now < notes["no_flank"] or enemy.health < _FIT_TO_FLANK * enemy.max_health:
        return False
    if notes["flanker"] == enemy.id and now < notes["no_flank"] + _NEXT_FLANK:
        return False
    return not _is_broken(enemy, notes) and any(
        each is not enemy and each.cover for each in enemy.squad
    )


def note_flank_tried(enemy: Enemy, now: float) -> None:
    """The next try is another's, a little later."""
    notes_of(enemy, now).update(no_flank=now + _RETRY_FLANK, flanker=enemy.id)


def expect_flanker(enemy: Enemy, now: float) -> None:
    """While one is on its way round, the others stay and fire."""
    if enemy.group is not None:
        notes_of(enemy, now).update(no_flank=now + _NEXT_FLANK, moving=now + 1.0)


def takes_turn_to_fall_back(enemy: Enemy, now: float) -> bool:
    """With half the squad gone, each falls back once, and one at a time."""
    notes = notes_of(enemy, now)
    if now < notes["moving"] or enemy.id in notes["fell_back"] or not _is_broken(enemy, notes):
        return False
    notes["fell_back"].append(enemy.id)
    notes["moving"] = now + _BOUND
    return True


def takes_turn_to_reload(enemy: Enemy, now: float, seconds: float) -> bool:
    """Those who can choose reload one at a time."""
    if enemy.group is None:
        return True
    notes = notes_of(enemy, now)
    if now < notes["reloading"]:
        return False
    notes["reloading"] = now + seconds
    return True


def gives_covering_fire(enemy: Enemy, now: float) -> bool:
    """Whether one of its squad is on the move. The first to fire for that one says so."""
    if enemy.group is None or now >= (notes := notes_of(enemy, now))["moving"]:
        return False
    if now >= notes["covered"]:
        enemy.bark("covering")
    notes["covered"] = now + _NEXT_FLANK
    return True


def _is_broken(enemy: Enemy, notes: dict[str, Any]) -> bool:
    left = len(enemy.squad)
    notes["strength"] = max(notes["strength"], left)
    return bool(2 * left <= notes["strength"])


def _file_of(enemy: Enemy) -> tuple[Body | None, list[Enemy]]:
    """Whom it follows, and all who do."""
    squad, route = enemy.squad, enemy.route
    if (leader := enemy.leader) and leader.alive:
        return leader, [each for each in squad if each.leader is leader]
    head = next((it for it in squad if it.route and (not route or it.route == route)), None)
    if head is None or head is enemy:
        return None, []
    return head, [it for it in squad if it is not head and it.route in ((), head.route)]


@condition
def has_squad_leader(enemy: Enemy) -> bool:
    """It has a ``leader``, or an older one of its squad walks its route, or any if it has none."""
    return (enemy.group is not None or enemy.leader is not None) and _file_of(enemy)[0] is not None


@action(poll=False)
def keep_formation(enemy: Enemy, run: Run) -> Status:
    """Keep its place in a wedge behind its squad's leader. It fails if it has none."""
    leader, followers = _file_of(enemy)
    if leader is None:
        return FAILURE
    metre, rank = enemy.world.level.units_per_metre, followers.index(enemy) + 1
    top = enemy.profile.movement.run_speed * metre
    if spot := tactics.formation_spot(enemy, leader, rank):
        # It aims ahead of its place, so as not to stop there between one look and the next.
        ahead = [at + 2 * _IN_STEP * pace for at, pace in zip(spot, leader.velocity, strict=True)]
        wanted = math.dist(enemy.position, ahead) / (2 * _IN_STEP)
        limit = math.hypot(*leader.velocity) + _CATCH_UP * math.dist(enemy.position, spot)
        enemy.go_to(ahead, speed=min(wanted, limit, top))
    elif (
        enemy.move_status != "moving"
        and math.dist(enemy.position, leader.position) > (2.0 + 1.5 * rank) * metre
    ):
        enemy.go_to(leader.position, within=(1.0 + rank) * metre)
    run.wake_in(_IN_STEP)
    return RUNNING
