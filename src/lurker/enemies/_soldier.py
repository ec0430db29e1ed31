"""The soldier's brain."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lurker.brains import FAILURE, SUCCESS, Node, condition, machine, state, transition
from lurker.enemies._conditions import remembers_target
from lurker.enemies._covering import fight_in_squad
from lurker.enemies._in_the_open import fight_in_the_open
from lurker.enemies._manoeuvres import flank
from lurker.enemies._squads import has_squad_leader, keep_formation

if TYPE_CHECKING:
    from lurker.simulation.api._enemy import Enemy

_FRESH = 1.0  # seconds
_FAINT = ("noise", "glimpse", "body")


@condition(poll=False)
def in_contact(enemy: Enemy) -> bool:
    """It sees its target, or has this moment seen it, been hurt by it or been told of it."""
    if enemy.sees():
        return True
    memory = enemy.memory
    if memory is None or memory.target is None or memory.source in _FAINT:
        return False
    return enemy.world.time - memory.time < _FRESH


@condition(poll=False)
def planned_a_flank(enemy: Enemy) -> bool:
    """It has a way round for `flank` to take."""
    return "flank_way" in enemy.blackboard


def soldier_brain(
    to_post: Node, on_watch: Node, patrol: Node, investigating: Node, searching: Node
) -> Node:
    """A sentry's machine, from a sentry's parts, that fights from cover."""
    calm = ["return", "idle", "patrol", "follow"]
    return machine(
        state("return", to_post),
        state("idle", on_watch),
        state("patrol", patrol),
        state("follow", keep_formation),
        state("cover", fight_in_squad),
        state("flank", flank, because="it was its turn to go round, and there was a hidden way"),
        state("attack", fight_in_the_open, because="there was no cover to fight from"),
        investigating,
        searching,
        transition([*calm, "investigate", "search"], "cover", when=in_contact),
        transition("cover", "flank", on=SUCCESS, when=planned_a_flank),
        transition("cover", "attack", when=in_contact, on=[SUCCESS, FAILURE]),
        transition("cover", "investigate"),
        transition("attack", "investigate", when=~in_contact),
        transition(["flank", "attack"], "cover"),
        transition(calm, "investigate", when=remembers_target),
        transition("investigate", "search", on=SUCCESS),
        transition("search", "investigate", on=FAILURE),
        transition(["investigate", "search"], "return", when=~remembers_target),
        transition(["return", "idle", "patrol"], "follow", when=has_squad_leader),
        transition("follow", "return"),
        transition("return", "idle"),
        transition("idle", "patrol", on=SUCCESS),
        transition("idle", "return", on=FAILURE),
    )
