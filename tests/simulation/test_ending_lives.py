"""Deaths, removals and changes of brain that come from inside a brain."""

import pytest
from stages import field, watcher
from support import only

import lurker
from lurker.brains import (
    RUNNING,
    action,
    condition,
    machine,
    parallel,
    repeat,
    selector,
    sequence,
    state,
    transition,
    wait,
)
from lurker.enemies import guard, wander

ENDINGS = {
    "despawn": lambda enemy: enemy.world.despawn(enemy),
    "damage": lambda enemy: enemy.damage(1000),
}


def busy(enemy):
    enemy.go_to((90, 50))
    return RUNNING


PLACES = {
    "action": lambda end, later: sequence(action(end), later),
    "failed action": lambda end, later: selector(action(lambda enemy: bool(end(enemy))), later),
    "start": lambda end, later: sequence(action(lambda enemy: enemy.report(), start=end), later),
    "condition": lambda end, later: selector(condition(end), later),
    "parallel": lambda end, later: parallel(
        action(busy, halt=lurker.Enemy.stop), action(end), later
    ),
    "loop": lambda end, later: repeat(sequence(wait(0.1), action(end), later, memory=True)),
    "enter": lambda end, later: state("a", later, enter=end, update=lurker.Enemy.forget),
    "update": lambda end, later: state("a", later, update=end, exit=lurker.Enemy.stop),
    "exit": lambda end, later: machine(
        state("a", exit=end),
        state("b", later, enter=lurker.Enemy.forget),
        transition("a", "b", after=0.1),
    ),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("ending", ENDINGS)
def test_nothing_more_is_asked_of_an_enemy_that_has_ended_itself(ending, place):
    asked = []
    later = sequence(condition(lambda enemy: not asked.append(enemy)), wander)
    world = lurker.World(field())
    world.spawn(watcher(), (50, 50), brain=PLACES[place](ENDINGS[ending], later))
    events = world.run(4)
    assert not asked
    assert len(only(events, lurker.Despawned)) == 1
    assert len(only(events, lurker.Died)) == (ending == "damage")


def test_bombs_that_set_each_other_off_each_die_once():
    def explode(enemy):
        for other in enemy.world.enemies_within(enemy.position, 3):
            other.damage(1000, by=enemy)

    world, brain = lurker.World(field()), state("ticking", exit=explode)
    bombs = [world.spawn(watcher(), (50 + 2 * place, 50), brain=brain) for place in range(4)]
    world.run(0.1)
    bombs[0].damage(1000)
    events = world.run(4)
    for kind in (lurker.Hit, lurker.Died):
        assert [event.victim for event in only(events, kind)] == bombs
    assert not world.enemies


@pytest.mark.parametrize(("ending", "last"), [("damage", [("chase", "dead")]), ("despawn", [])])
def test_a_life_does_not_end_by_way_of_idle(ending, last):
    world = lurker.World(field())
    enemy = world.spawn("guard", (50, 50))
    world.add_target((60, 50))
    world.run(0.5)
    ENDINGS[ending](enemy)
    assert [(e.old, e.new) for e in only(world.run(4), lurker.StateChanged)] == last


@pytest.mark.parametrize("new_brain", [None, "statue"])
def test_an_enemy_that_changes_its_own_brain_drops_the_old_ones_order_and_state(new_brain):
    def transform(enemy):
        enemy.profile = watcher(brain=new_brain)

    steps = sequence(wait(1), action(transform), wander, memory=True)
    brains = {"walker": state("walk", parallel(action(busy), steps)), "statue": state("stone")}
    world = lurker.World(field(), brains=brains)
    enemy = world.spawn(watcher(brain="walker"), (50, 50))
    world.run(3)
    assert (enemy.state, enemy.move_status) == ("stone" if new_brain else "idle", "none")
    assert enemy.position == pytest.approx((51.5, 50), abs=0.3)


def test_a_corpse_can_be_dragged_but_not_ordered():
    world = lurker.World(field())
    enemy = world.spawn("guard", (50, 50), brain=guard)
    enemy.damage(1000)
    enemy.position = (51, 50)
    world.run(0.5)
    assert enemy.position == (51, 50)
    enemy.warp((20, 20))
    with pytest.raises(lurker.GoneError):
        enemy.go_to((5, 5))
    assert only(world.run(3), lurker.Despawned)[0].position == (20, 20)
