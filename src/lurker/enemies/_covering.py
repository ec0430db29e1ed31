"""Ready actions for cover: getting into it, and fighting from it."""

from __future__ import annotations

import math

from lurker import tactics
from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status
from lurker.enemies import _squads
from lurker.enemies._gunplay import (
    FAR_COVER,
    LONGEST_PEEK,
    NEAR_COVER,
    PAUSE,
    STEP_OUT,
    TRIGGER,
    cover_at_any_range,
    cover_in_range,
    is_reloading,
    seek_cover,
    shoot,
)
from lurker.enemies._manoeuvres import ROUTE_WORK, firing_range, is_on_a_flank, plan_flank, tactic
from lurker.simulation.api._answers import Memory
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.tactics._cover import Cover
from lurker.simulation.systems.tactics._system import COVER_KERNELS, ROUTE_KERNELS

_HIDES_WITHIN = 20.0  # metres, if hiding is all that it wants
_REVIEW = (0.4, 0.6)  # seconds between checks of its cover
_SHIFT = 1.0  # metres that the threat may move before it checks at once
_LEAST_DOWN = 0.3  # seconds
_IN_WAIT = (2.0, 4.0)  # seconds that it stays down, in cover that is out of range
_EMPTY_PEEKS = 2  # in a row, after which the target has gone
_COLD = 8.0  # seconds without news, likewise
_BOUND = 4.0  # metres: the least that a move forward or back gains
_OPEN_FLANK = 12.0  # metres in view, beyond which going round is not worth it
_LONGEST_FLANK = 50.0  # metres


@tactic(*COVER_KERNELS)
def take_cover(enemy: Enemy, run: Run) -> Status:
    """Run to cover from whatever it last knew of, and stay down. It moves if that is turned.

    It prefers cover that it could shoot from. It fails if there is none within 20 m, or once the
    threat is forgotten.
    """
    if (memory := enemy.memory) is None:
        return FAILURE
    if _review_is_due(enemy, run, memory):
        within = _HIDES_WITHIN * enemy.world.level.units_per_metre
        cover = seek_cover(enemy, within=within, must_peek=False)
        if cover is None:
            return FAILURE
        _adopt(enemy, run, cover)
    if run.data.get("phase") == "move" and enemy.move_status != "moving":
        if enemy.move_status != "arrived":
            return FAILURE
        _get_down(enemy, run)
    run.wake_in(max(run.data["review_at"] - run.now, 0.0))
    return RUNNING


@tactic(*COVER_KERNELS)
def fight_from_cover(enemy: Enemy, run: Run) -> Status:
    """Take cover in range of the target, and then peek, fire, duck and reload, over and over.

    It fires on the way too. It succeeds when the target has gone, and fails if there is no cover.
    """
    return _fight(enemy, run, in_squad=False)


@tactic(*COVER_KERNELS, *ROUTE_KERNELS)
def fight_in_squad(enemy: Enemy, run: Run) -> Status:
    """`fight_from_cover`, but it also falls back, and succeeds if it has planned a flank."""
    return _fight(enemy, run, in_squad=enemy.group is not None)


def _review_is_due(enemy: Enemy, run: Run, memory: Memory) -> bool:
    data = run.data
    if "threat" not in data:
        if wait := tactics.wait_for_turn(enemy, 1.0):
            data["review_at"] = run.now + wait
            return False
    elif run.now < data["review_at"] - 1e-6:
        shift = _SHIFT * enemy.world.level.units_per_metre
        if math.dist(memory.position, data["threat"]) < shift:
            return False
    data.update(threat=memory.position, review_at=run.now + enemy.random.uniform(*_REVIEW))
    if memory.target is None or memory.target is not data.get("eyes_on"):
        data["eyes_on"] = memory.target
        enemy.look_at(memory.target or memory.position)
    return True


def _adopt(enemy: Enemy, run: Run, cover: Cover) -> None:
    """Make for some cover, unless it is the one that it has."""
    if (cover.hide, cover.peek, cover.stance) != run.data.get("cover"):
        run.data["cover"] = (cover.hide, cover.peek, cover.stance)
        _run_to(enemy, run, "move")


def _run_to(enemy: Enemy, run: Run, phase: str) -> None:
    hide, peek, _ = run.data["cover"]
    run.data["phase"] = phase
    if run.data.pop("crouching", False):
        enemy.stance = "stand"
    if phase == "move" or peek != hide:
        enemy.go_to(hide if phase == "move" else peek, run=True)


def _get_down(enemy: Enemy, run: Run) -> None:
    data = run.data
    data.update(phase="hide", peek_at=max(data.get("peek_at", 0.0), run.now + _LEAST_DOWN))
    if data["cover"][2] == "crouch":
        enemy.stance, data["crouching"] = "crouch", True


def _fight(enemy: Enemy, run: Run, *, in_squad: bool) -> Status:
    if (memory := enemy.memory) is None:
        return FAILURE
    data, sees = run.data, enemy.sees()
    if sees:
        _squads.share_sighting(enemy, run.now)
    else:
        _squads.share_wound(enemy, run.now, memory)
    if _review_is_due(enemy, run, memory):
        if run.now - memory.time > _COLD or data.get("empty_peeks", 0) >= _EMPTY_PEEKS:
            return SUCCESS
        hiding = in_squad and data.get("phase") == "hide"
        if hiding and _plans_to_flank(enemy, run, memory):
            return SUCCESS
        cover = _farther_back(enemy, run, memory) if hiding else None
        cover = cover or _far_off(enemy, run, memory)
        if cover is None and "bound" in data:
            within = NEAR_COVER * enemy.world.level.units_per_metre
            cover = seek_cover(enemy, within=within, most=data["bound"])
        if (cover := cover or cover_in_range(enemy) or _nearer(enemy, run, memory)) is None:
            return FAILURE
        if "phase" not in data and math.dist(cover.hide, enemy.position) > 3 * enemy.radius:
            _squads.call_out(enemy, run.now, "taking cover")
        _adopt(enemy, run, cover)
    wake_at = data["review_at"]
    if "phase" in data:
        if sees:
            shoot(enemy, run)
        if (due := _next_step(enemy, run, sees)) is None:
            return FAILURE
        wake_at = min(wake_at, due)
    run.wake_in(max(wake_at - run.now, 0.0))
    return RUNNING


def _next_step(enemy: Enemy, run: Run, sees: bool) -> float | None:
    """Go round the cycle of move, hide and peek. Returns when to think next, or None if stuck."""
    data, now = run.data, run.now + 1e-6
    if data["phase"] == "peek":
        if now < data["duck_at"] or enemy.attacking:
            return max(data["duck_at"], now) if data["fired"] else now + TRIGGER
        if not data["fired"]:
            data["empty_peeks"] = data.get("empty_peeks", 0) + ("bound" not in data)
            data["peek_at"] = now + enemy.random.uniform(_LEAST_DOWN, _LEAST_DOWN + PAUSE)
        if data.pop("bound", None):
            data["review_at"] = now
            enemy.claim(None)
        if data["cover"][0] == data["cover"][1]:
            _get_down(enemy, run)
        else:
            _run_to(enemy, run, "move")
    if data["phase"] == "move":
        if enemy.move_status == "moving":
            return max(data.get("ready_at", 0.0), now + TRIGGER) if sees else math.inf
        if enemy.move_status != "arrived":
            return None
        _get_down(enemy, run)
    if is_reloading(enemy, run):
        data["peek_at"] = max(data["peek_at"], now + TRIGGER)
    if now < data["peek_at"]:
        return float(data["peek_at"])
    data.update(fired=False, duck_at=now + LONGEST_PEEK)
    _run_to(enemy, run, "peek")
    return now + STEP_OUT


def _far_off(enemy: Enemy, run: Run, memory: Memory) -> Cover | None:
    """The distant cover that it chose when hit in the open, until it is there and in range."""
    data = run.data
    if (dash := enemy.blackboard.pop("far_cover", None) or data.pop("far", None)) is None:
        return None
    cover = cover_in_range(enemy, FAR_COVER) if dash == "in range" else cover_at_any_range(enemy)
    if cover is None:
        return None
    metre, (_, most) = enemy.world.level.units_per_metre, firing_range(enemy)
    if math.dist(cover.hide, memory.position) > most * metre:
        data["far"] = dash
        if data.get("phase") != "hide":
            data["peek_at"] = run.now + enemy.random.uniform(*_IN_WAIT)
    elif data.get("phase") != "hide":
        data["far"] = dash
    return cover


def _nearer(enemy: Enemy, run: Run, memory: Memory) -> Cover | None:
    """With its target out of range, it advances from cover to cover."""
    metre = enemy.world.level.units_per_metre
    most = math.dist(enemy.position, memory.position) - _BOUND * metre
    if most < firing_range(enemy)[1] * metre:
        return None
    cover = seek_cover(enemy, within=NEAR_COVER * metre, most=most)
    if cover:
        run.data["bound"] = most
    return cover


def _farther_back(enemy: Enemy, run: Run, memory: Memory) -> Cover | None:
    if not _squads.takes_turn_to_fall_back(enemy, run.now):
        return None
    metre = enemy.world.level.units_per_metre
    least = math.dist(enemy.position, memory.position) + _BOUND * metre
    most = firing_range(enemy)[1] * metre
    if least >= most:
        return None
    enemy.claim(None)
    cover = seek_cover(enemy, within=_HIDES_WITHIN * metre, least=least, most=most)
    if cover:
        enemy.bark("falling back")
    return cover


def _plans_to_flank(enemy: Enemy, run: Run, memory: Memory) -> bool:
    if not _squads.may_flank(enemy, run.now) or is_on_a_flank(enemy, memory.position):
        return False
    if wait := tactics.wait_for_turn(enemy, ROUTE_WORK):
        run.data["review_at"] = min(run.data["review_at"], run.now + wait)
        return False
    _squads.note_flank_tried(enemy, run.now)
    route, metre = plan_flank(enemy), enemy.world.level.units_per_metre
    if route and route.exposed <= _OPEN_FLANK * metre and route.length <= _LONGEST_FLANK * metre:
        enemy.blackboard["flank_way"] = route.points
        return True
    return False
