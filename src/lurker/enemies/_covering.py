"""Ready actions for cover: getting into it, and fighting from it."""

from __future__ import annotations

import math

from lurker import tactics
from lurker.brains import FAILURE, RUNNING, SUCCESS, Run, Status
from lurker.enemies import _squads
from lurker.enemies._manoeuvres import ROUTE_WORK, firing_range, plan_flank, tactic
from lurker.simulation.api._answers import Memory
from lurker.simulation.api._enemy import Enemy
from lurker.simulation.systems.combat._sections import Attack
from lurker.simulation.systems.tactics._cover import Cover
from lurker.simulation.systems.tactics._snapping import snap_points
from lurker.simulation.systems.tactics._system import COVER_KERNELS, ROUTE_KERNELS

_WITHIN = 14.0  # metres that it will run for cover under fire
_HIDES_WITHIN = 20.0  # metres, if hiding is all that it wants
_REVIEW = (0.4, 0.6)  # seconds between checks of its cover
_LOOK_AROUND = (0.8, 1.4)  # seconds between searches, while it has none
_SHIFT = 1.0  # metres that the threat may move before it checks at once
_TRIGGER = 0.15  # seconds between tries at a shot
_STEP_OUT = 0.3  # seconds that it takes to come into view
_PAUSE = 0.5  # the most seconds that it stays down for no reason, so that it cannot be timed
_LEAST_DOWN, _LONGEST_PEEK = 0.3, 1.3  # seconds
_EMPTY_PEEKS = 2  # in a row, after which the target has gone
_COLD = 8.0  # seconds without news, likewise
_BOUND = 4.0  # metres: the least that a move forward or back gains
_OPEN_FLANK = 12.0  # metres in view, beyond which going round is not worth it
_LONGEST_FLANK = 50.0  # metres
_RESTLESS = 0.35  # the chance of a side-step at each look around

_SIDE_STEP = tactics.Query(
    tactics.ring(2.5, spokes=10),
    tactics.distance("threat", score=(2, 9), weight=3),
    tactics.friend_distance(score=(0, 3)),
    tactics.seen_from(),
    tactics.path_length(most=3.5),
)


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
        cover = enemy.find_cover(within=within, must_peek=False)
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


@tactic(*COVER_KERNELS, snap_points)
def fight_in_the_open(enemy: Enemy, run: Run) -> Status:
    """Fire, close to within range and side-step. It succeeds once there is cover to be had."""
    if (memory := enemy.memory) is None:
        return FAILURE
    data, sees, now = run.data, enemy.sees(), run.now + 1e-6
    if sees:
        _squads.share_sighting(enemy, run.now)
        _shoot(enemy, run)
    if now >= data.get("look_at", 0.0) or (sees and data.get("closing") == "blind"):
        wait = tactics.wait_for_turn(enemy, 2.0) if "look_at" in data else 0.0
        if not wait:
            if "look_at" in data and _cover_in_range(enemy):
                return SUCCESS
            _shift(enemy, run, memory, sees)
        data["look_at"] = run.now + (wait or enemy.random.uniform(*_LOOK_AROUND))
    shoot_at = max(data.get("ready_at", 0.0), now + _TRIGGER) if sees else math.inf
    run.wake_in(min(data["look_at"], shoot_at) - run.now)
    return RUNNING


def _shift(enemy: Enemy, run: Run, memory: Memory, sees: bool) -> None:
    """Get a clear shot from a good range, and do not stand still for long."""
    data, metre, (least, most) = run.data, enemy.world.level.units_per_metre, firing_range(enemy)
    away = math.dist(enemy.position, memory.position) / metre
    enemy.look_at(memory.target or memory.position)
    blocked = run.now > data.get("ready_at", math.inf) + _LONGEST_PEEK and enemy.attack_ready
    if not sees or away > most or blocked:
        data["closing"] = "far" if sees else "blind"
        enemy.pursue(within=0.8 * min(most, away) * metre if sees else 0.0)
        return
    if data.pop("closing", None):
        enemy.stop()
    restless = away < least or (enemy.move_status != "moving" and enemy.random.random() < _RESTLESS)
    if restless and (spots := _SIDE_STEP.rank(enemy, 3).points):
        enemy.go_to(enemy.random.choice(spots), run=away < least)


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
    if _review_is_due(enemy, run, memory):
        if run.now - memory.time > _COLD or data.get("empty_peeks", 0) >= _EMPTY_PEEKS:
            return SUCCESS
        hiding = in_squad and data.get("phase") == "hide"
        if hiding and _plans_to_flank(enemy, run):
            return SUCCESS
        cover = _farther_back(enemy, run, memory) if hiding else None
        if cover is None and "bound" in data:
            within = _WITHIN * enemy.world.level.units_per_metre
            cover = enemy.find_cover(within=within, most=data["bound"])
        if (cover := cover or _cover_in_range(enemy) or _nearer(enemy, run, memory)) is None:
            return FAILURE
        if "phase" not in data and math.dist(cover.hide, enemy.position) > 3 * enemy.radius:
            _squads.call_out(enemy, run.now, "taking cover")
        _adopt(enemy, run, cover)
    wake_at = data["review_at"]
    if "phase" in data:
        if sees:
            _shoot(enemy, run)
        if (due := _next_step(enemy, run, sees)) is None:
            return FAILURE
        wake_at = min(wake_at, due)
    run.wake_in(max(wake_at - run.now, 0.0))
    return RUNNING


def _gun(enemy: Enemy) -> Attack:
    profile = enemy.profile
    name = profile.attacks and (enemy.attack_name or enemy.next_attack)
    return profile.attacks[name] if name else profile.attack


def _shoot(enemy: Enemy, run: Run) -> None:
    data = run.data
    if run.now < data.get("ready_at", 0.0) - 1e-6:
        return
    if enemy.attack():
        gun = _gun(enemy)
        hurried = _squads.gives_covering_fire(enemy, run.now)
        pause = 0.0 if hurried else enemy.random.uniform(0.0, _PAUSE)
        burst = gun.wind_up + (gun.burst - 1) * gun.burst_interval
        data.update(empty_peeks=0, fired=True, duck_at=run.now + burst + 0.02)
        data["ready_at"] = run.now + (burst if enemy.profile.attacks else gun.cooldown)
        data["peek_at"] = run.now + gun.cooldown - _STEP_OUT + pause
    elif enemy.rounds() == 0:
        data["ready_at"] = run.now + 2 * _TRIGGER


def _next_step(enemy: Enemy, run: Run, sees: bool) -> float | None:
    """Go round the cycle of move, hide and peek. Returns when to think next, or None if stuck."""
    data, now = run.data, run.now + 1e-6
    if data["phase"] == "peek":
        if now < data["duck_at"] or enemy.attacking:
            return max(data["duck_at"], now) if data["fired"] else now + _TRIGGER
        if not data["fired"]:
            data["empty_peeks"] = data.get("empty_peeks", 0) + ("bound" not in data)
            data["peek_at"] = now + enemy.random.uniform(_LEAST_DOWN, _LEAST_DOWN + _PAUSE)
        if data.pop("bound", None):
            data["review_at"] = now
            enemy.claim(None)
        if data["cover"][0] == data["cover"][1]:
            _get_down(enemy, run)
        else:
            _run_to(enemy, run, "move")
    if data["phase"] == "move":
        if enemy.move_status == "moving":
            return max(data.get("ready_at", 0.0), now + _TRIGGER) if sees else math.inf
        if enemy.move_status != "arrived":
            return None
        _get_down(enemy, run)
    if _is_reloading(enemy, run):
        data["peek_at"] = max(data["peek_at"], now + _TRIGGER)
    if now < data["peek_at"]:
        return float(data["peek_at"])
    data.update(fired=False, duck_at=now + _LONGEST_PEEK)
    _run_to(enemy, run, "peek")
    return now + _STEP_OUT


def _is_reloading(enemy: Enemy, run: Run) -> bool:
    """It tops up while the target is away, and early in a squad, lest all run dry at once."""
    gun, data = _gun(enemy), run.data
    if not gun.magazine or (rounds := enemy.rounds()) is None:
        return False
    low = gun.burst if enemy.group is None else gun.magazine // 2 + 1
    wanted = gun.magazine if data.get("empty_peeks") else min(low, gun.magazine)
    if 0 < rounds < wanted and _squads.takes_turn_to_reload(enemy, run.now, gun.reload):
        rounds = 0 if enemy.reload() else rounds
    if not rounds and not data.get("reloading"):
        _squads.call_out(enemy, run.now, "reloading")
    data["reloading"] = not rounds
    return not rounds


def _cover_in_range(enemy: Enemy) -> Cover | None:
    metre, (least, most) = enemy.world.level.units_per_metre, firing_range(enemy)
    return enemy.find_cover(within=_WITHIN * metre, least=least * metre, most=most * metre)


def _nearer(enemy: Enemy, run: Run, memory: Memory) -> Cover | None:
    """With its target out of range, it advances from cover to cover."""
    metre = enemy.world.level.units_per_metre
    most = math.dist(enemy.position, memory.position) - _BOUND * metre
    if most < firing_range(enemy)[1] * metre:
        return None
    cover = enemy.find_cover(within=_WITHIN * metre, most=most)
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
    cover = enemy.find_cover(within=_HIDES_WITHIN * metre, least=least, most=most)
    if cover:
        enemy.bark("falling back")
    return cover


def _plans_to_flank(enemy: Enemy, run: Run) -> bool:
    if not _squads.may_flank(enemy, run.now):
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
