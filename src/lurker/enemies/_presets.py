"""The presets' brains. Their numbers are in ``presets/*.toml``."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.brains import (
    FAILURE,
    SUCCESS,
    Node,
    condition,
    machine,
    parallel,
    repeat,
    retry,
    selector,
    sequence,
    state,
    transition,
)
from lurker.enemies._conditions import (
    has_route,
    health_below,
    remembers_target,
    sees_target,
    target_in_reach,
)
from lurker.enemies._escorting import escort, leader_threatened, leash_run_out
from lurker.enemies._fighting import attack, chase, enrage, report, stare
from lurker.enemies._leads import lead_of
from lurker.enemies._medic import medic_brain
from lurker.enemies._pacing import pace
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
from lurker.enemies._soldier import soldier_brain

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_LEADS = {
    "noise": "it heard a noise",
    "glimpse": "it glimpsed something",
    "report": "a report came",
    "hurt": "it was hurt",
    "touch": "it bumped into somebody",
    "body": "it found a body",
}


def _lead(enemy: Enemy) -> str:
    return _LEADS.get(lead_of(enemy), "the target was lost")


_SEEN = "it saw the target"
_attacking = state("attack", attack, because="the target came into reach")
_chasing = state("chase", chase, because=_SEEN)
_investigating = state("investigate", investigate, because=_lead)
_searching = state("search", search, because="it found nobody at the last known position")

track_down = sequence(remembers_target, retry(sequence(_investigating, _searching, memory=True)))
"""Investigate and search, and again on fresh news. It fails if there is nothing in memory."""

hunt = repeat(
    selector(
        sequence(target_in_reach, _attacking),
        sequence(sees_target, _chasing),
        track_down,
    )
)
"""Attack in reach, chase on sight and otherwise track down. It fails once all is forgotten."""

_to_post = selector(has_route, go_home)
_on_watch = selector(sequence(has_route, idle), stand_watch)


def _sentry(investigating: Node) -> Node:
    return machine(
        state("return", _to_post),
        state("idle", _on_watch),
        state("patrol", patrol),
        _chasing,
        _attacking,
        investigating,
        _searching,
        transition("*", "attack", when=target_in_reach),
        transition("*", "chase", when=sees_target),
        transition(["return", "idle", "patrol"], "investigate", when=remembers_target),
        transition(["chase", "attack"], "investigate", when=~sees_target & ~target_in_reach),
        transition("investigate", "search", on=SUCCESS),
        transition("search", "investigate", on=FAILURE),
        transition(["investigate", "search"], "return", when=~remembers_target),
        transition("return", "idle"),
        transition("idle", "patrol", on=SUCCESS),
        transition("idle", "return", on=FAILURE),
    )


guard = _sentry(_investigating)
"""Patrol or stand watch; chase, attack, investigate and search; then go back to the post."""

stalker = _sentry(state("investigate", sequence(hesitate, investigate, memory=True), because=_lead))
"""A guard that stops to peer at what it is unsure of. All else that differs is in its profile."""

guard_tree = selector(
    hunt,
    sequence(
        state("return", _to_post),
        state("idle", _on_watch),
        state("patrol", patrol),
        memory=True,
    ),
)
"""The `guard`, as a behaviour tree in place of a state machine."""

roamer = machine(
    state("idle", idle),
    state("wander", wander),
    state("hunt", hunt),
    transition(["idle", "wander"], "hunt", when=remembers_target),
    transition(["idle", "hunt"], "wander"),
    transition("wander", "idle"),
)
"""Rest and wander by turns, and `hunt` whatever it learns of."""

zombie = machine(
    state("idle", idle),
    state("wander", shamble),
    state("hunt", hunt),
    transition(["idle", "wander"], "hunt", when=remembers_target),
    transition("idle", "wander"),
    transition(["wander", "hunt"], "idle"),
)
"""Stand and `shamble` by turns, and `hunt` whatever it learns of."""

scout = machine(
    state("idle", idle),
    state("wander", wander),
    state("chase", parallel(chase, report), because=_SEEN),
    state("track", track_down),
    state("return", go_home),
    transition("*", "chase", when=sees_target),
    transition("chase", "track", when=~sees_target),
    transition(["wander", "idle", "return"], "track", when=remembers_target),
    transition("track", "return"),
    transition(["return", "idle"], "wander"),
    transition("wander", "idle"),
)
"""Wander, follow and `report` a target in sight, track down a lost one, and then go home."""

chaser = selector(
    hunt,
    sequence(state("return", go_home), selector(rejoin_pool, state("idle")), memory=True),
)
"""`hunt`, and with nothing left to hunt go home and back into its pool."""

mother = selector(
    sequence(sees_target, state("chase", parallel(stare, report), because=_SEEN)),
    sequence(has_route, state("patrol", patrol)),
    state("idle"),
)
"""Walk the route, but stop to `stare` at a target in sight and `report` it."""

_at_its_post = sequence(
    state("return", _to_post), state("idle", _on_watch), state("patrol", patrol), memory=True
)
_skirmishing = state("attack", parallel(keep_range(6, 12), open_fire), because=_SEEN)

archer = selector(repeat(selector(sequence(sees_target, _skirmishing), track_down)), _at_its_post)
"""Keep 6 to 12 m from a target in sight and shoot. Otherwise, as a `guard`."""

_strafing = state("attack", parallel(keep_range(5, 9), open_fire), because=_SEEN)

drone = selector(repeat(selector(sequence(sees_target, _strafing), track_down)), _at_its_post)
"""An `archer` that keeps 5 to 9 m away. That it flies is in its profile."""

_PATIENCE = 8.0  # seconds


@condition(poll=1.0, name="has_not_given_up")
def _has_not_given_up(enemy: Enemy) -> bool:
    """False once it has long had neither a way to its target nor an attack on it, as by a perch."""
    board, now, spot = enemy.blackboard, enemy.world.time, enemy.last_known
    if spot and not (enemy.attacking or enemy.can_attack() or enemy.can_reach(spot)):
        return bool(now - board.setdefault("foiled_since", now) < _PATIENCE)
    board.pop("foiled_since", None)
    return True


charger = selector(sequence(_has_not_given_up, hunt), _at_its_post)
"""`hunt`, or keep its post, to which it goes back if it cannot get at its target.

The charge is its profile's attack.
"""

_calm = condition(lambda enemy: "enraged" not in enemy.blackboard, poll=False, name="calm")

# Having enraged it is no longer calm, so the branch fails and the fight goes on in the same think.
_enraging = sequence(_calm, health_below(0.5), remembers_target, enrage, _calm)

boss = selector(_enraging, hunt, _at_its_post)
"""`hunt`, and below half health `enrage`, once. Its attacks and their phases are in its profile."""

companion = machine(
    state("follow", selector(escort, stand_watch)),
    state("hunt", hunt),
    transition("follow", "hunt", when=leader_threatened),
    transition("hunt", "follow", when=leash_run_out),
    transition("hunt", "follow", when=~sees_target & ~target_in_reach),
    transition("hunt", "follow"),
)
"""`escort` its leader, and `hunt` what threatens it for as long as the leash allows."""

_pacing = selector(state("patrol", pace), state("idle", stand_watch))

walker = selector(sequence(target_in_reach, _attacking), _pacing)
"""In a side view: `pace`, and strike whatever comes into reach."""

jumper = selector(hunt, sequence(has_route, state("patrol", patrol)), _pacing)
"""In a side view: `hunt`, and otherwise walk the route or `pace`."""

soldier = soldier_brain(_to_post, _on_watch, patrol, _investigating, _searching)
"""A `guard` that fights from cover. In a group it flanks, falls back and keeps formation."""

medic = medic_brain(_at_its_post)
"""A `planner` that treats the wounded of its group, runs from danger, and otherwise hides."""

BRAINS: dict[str, Node] = {
    "guard": guard,
    "guard_tree": guard_tree,
    "roamer": roamer,
    "zombie": zombie,
    "scout": scout,
    "chaser": chaser,
    "mother": mother,
    "stalker": stalker,
    "archer": archer,
    "charger": charger,
    "boss": boss,
    "companion": companion,
    "soldier": soldier,
    "medic": medic,
    "walker": walker,
    "jumper": jumper,
    "drone": drone,
}
"""Each brain by the name that profiles and saves know it by."""
