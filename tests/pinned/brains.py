"""A game's own brains, with every kind of node between them.

The kept files know these by their structure, so it must never change.
"""

import lurker
from lurker.brains import (
    FAILURE,
    RUNNING,
    SUCCESS,
    action,
    best_selector,
    condition,
    cooldown,
    invert,
    machine,
    parallel,
    random_selector,
    received,
    repeat,
    retry,
    selector,
    sequence,
    state,
    timeout,
    transition,
    wait,
)
from lurker.enemies import go_home, hunt, sees_target, wander


@condition
def is_wounded(enemy):
    return enemy.health < 50


def tally(enemy):
    enemy.blackboard["tally"] = enemy.blackboard.get("tally", 0) + 1


def raise_alarm(enemy):
    enemy.group_blackboard["raised_by"] = enemy


def begin_vigil(enemy, run):
    run.data["began"] = (run.now, enemy.position)
    run.wake_in(7)


@action(start=begin_vigil, poll=False)
def keep_vigil(enemy, run):
    if not run.due:
        return RUNNING
    enemy.blackboard["vigil"] = run.data["began"]
    return SUCCESS


@action
def gamble(enemy):
    return enemy.random.random() < 0.4


sentry = machine(
    state("vigil", keep_vigil),
    state("startled", wait(0.5), enter=raise_alarm),
    state("awake", selector(hunt, state("return", go_home)), exit=tally),
    transition("vigil", "startled", on=[lurker.Hit, "alarm"], because="it was roused"),
    transition("vigil", "awake", on=SUCCESS),
    transition("startled", "awake"),
    transition("awake", "vigil", after=4, when=~sees_target),
    transition("awake", "startled", on=FAILURE),
)

fidget = selector(
    sequence(received("alarm"), action(tally)),
    cooldown(state("stroll", timeout(wander, (1, 2))), 3),
    best_selector(
        (lambda enemy: 100 - enemy.health, state("sulk", sequence(is_wounded, wait(1)))),
        (
            lambda enemy: 10,
            random_selector(
                (2, state("count", repeat(sequence(wait(0.3), action(tally), memory=True), 3))),
                state("bet", parallel(retry(gamble, 4), invert(is_wounded), wait((0.5, 1)))),
            ),
        ),
        margin=5,
    ),
)

BRAINS = {"sentry": sentry, "fidget": fidget}
