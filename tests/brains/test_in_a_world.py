import pytest
from stages import TICK, field

import lurker
from lurker.brains import machine, state, transition


@pytest.mark.parametrize("asker", ["exit a", "enter b", "update b"])
def test_a_transition_asked_for_from_a_hook_follows_the_one_under_way(asker):
    log = []

    def hook(line):
        def run(enemy):
            log.append(line)
            if line == asker:
                enemy.send("on")

        return run

    a, b = (
        state(name, **{kind: hook(f"{kind} {name}") for kind in ("enter", "update", "exit")})
        for name in "ab"
    )
    rules = transition("a", "b", after=TICK), transition("b", "c", on="on")
    world = lurker.World(field())
    world.spawn(
        lurker.Profile(), (5, 5), brain=machine(a, b, state("c", enter=hook("enter c")), *rules)
    )
    world.run(0.1)
    assert log == ["enter a", "update a", "exit a", "enter b", "update b", "exit b", "enter c"]


def test_hooks_that_keep_asking_take_one_transition_a_tick():
    def again(enemy):
        enemy.send("on")

    brain = machine(
        state("a", enter=again),
        state("b", enter=again),
        transition("a", "b", on="on"),
        transition("b", "a", on="on"),
    )
    world = lurker.World(field())
    world.spawn(lurker.Profile(), (5, 5), brain=brain)
    changes = [event for event in world.run(1) if isinstance(event, lurker.StateChanged)]
    assert len(changes) == 60


def test_one_brain_serves_two_enemies_in_each_of_two_worlds():
    brain = machine(state("calm"), state("cross"), transition("calm", "cross", on=lurker.Hit))
    worlds = [lurker.World(field()) for _ in range(2)]
    enemies = [world.spawn("guard", (x, 5), brain=brain) for world in worlds for x in (5, 9)]
    enemies[1].damage(1)
    for world in worlds:
        world.run(0.1)
    assert [enemy.state for enemy in enemies] == ["calm", "cross", "calm", "calm"]
