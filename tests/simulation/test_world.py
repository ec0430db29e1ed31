import math
import warnings

import numpy as np
import pytest
from stages import TICK, divided, field, until, watcher
from support import only

import lurker
from lurker.brains import (
    RUNNING,
    action,
    condition,
    machine,
    selector,
    sequence,
    state,
    transition,
    wait,
)


def town(seed=1):
    world = lurker.World(divided(), seed=seed)
    world.add_target((14, 12), health=500)
    world.spawn("guard", (30, 5), route=[(30, 5), (10, 5)])
    world.spawn("roamer", (25, 10))
    world.spawn("zombie", (35, 15))
    return world


def test_the_frame_rate_changes_nothing():
    stories = []
    for rate in (15, 60, 144, 240):
        world = town()
        events = [event for _ in range(10 * rate) for event in world.step(1 / rate)]
        stories.append((repr(events), world.positions.tolist(), world.time))
    assert "Hit" in stories[0][0]
    assert stories[1:] == stories[:1] * 3


def test_the_seed_decides_chance():
    def end(seed):
        world = town(seed)
        world.despawn(world.targets[0])
        world.run(8)
        return world.positions.tolist()

    assert end(1) == end(1) != end(2)


def test_positions_are_smooth_between_ticks():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (10, 50))
    enemy.go_to((90, 50), speed=3)
    world.run(2)
    xs = []
    for _ in range(20):
        world.step(1 / 144)
        xs.append(enemy.position[0])
        assert tuple(world.positions[0]) == pytest.approx(enemy.position)
    assert np.diff(xs) == pytest.approx([3 / 144] * 19)


def test_a_frame_of_nothing_changes_nothing_and_a_long_one_is_cut():
    world = town()
    world.run(1)
    before = world.fingerprint()
    assert world.step(0) == []
    assert world.fingerprint() == before
    world.spawn("guard", (5, 5))
    before = world.fingerprint()
    assert len(world.step(0)) == 1
    assert world.fingerprint() == before
    world.step(5)
    assert world.time == pytest.approx(1.25)
    assert world.stats.ticks == 15


def test_milliseconds_get_one_warning():
    world = town()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(20):
            world.step(16)
    assert ["milliseconds" in str(each.message) for each in caught] == [True]
    assert caught[0].filename == __file__


def test_calls_between_steps_are_in_the_next_steps_events():
    world = lurker.World(field())
    enemy = world.spawn(watcher(), (5, 5))
    world.despawn(enemy)
    assert [type(event) for event in world.step(0)] == [lurker.Spawned, lurker.Despawned]
    assert world.step(TICK) == []


def test_a_handle_from_an_earlier_life_is_harmless():
    world = lurker.World(field())
    old = world.spawn("guard", (5, 5))
    world.despawn(old)
    new = world.spawn("guard", (9, 9))
    assert (old.alive, old.position, old.last_known, old.path) == (False, (5, 5), None, None)
    assert old != new
    assert old.id != new.id
    for order in (
        old.stop,
        lambda: old.damage(5),
        lambda: old.warp((1, 1)),
        lambda: world.despawn(old),
    ):
        with pytest.raises(lurker.GoneError, match="left the world"):
            order()
    assert (new.health, world.enemies, world.find(old.id), world.find(new.id)) == (
        100,
        [new],
        None,
        new,
    )


def test_pixels_go_in_and_come_out():
    world = lurker.World(lurker.Level.from_grid(["." * 20] * 3, cell=32))
    enemy = world.spawn(watcher(), np.array([48, 48]), facing=[5, 0])
    target = world.add_target((48 + 11 * 32, 48))
    enemy.go_to((300, 48), speed=64)
    world.run(1)
    assert enemy.sees(target)
    assert (enemy.velocity, enemy.facing) == (pytest.approx((64, 0)), (1, 0))
    assert (enemy.radius, enemy.sight_range) == pytest.approx((9.6, 384))
    assert enemy.remaining_distance == pytest.approx(300 - enemy.position[0])
    assert enemy.path.points[-1] == pytest.approx((300, 48))
    assert all(type(part) is float for part in enemy.position)


BAD_CALLS = {
    "at must": lambda w, e, t: w.spawn("guard", (1, 2, 3)),
    "finite": lambda w, e, t: w.spawn("guard", (math.nan, 2)),
    "Did you mean 'guard'": lambda w, e, t: w.spawn("gaurd", (5, 5)),
    "from any floor": lambda w, e, t: w.spawn("guard", (500, 5)),
    r"route\[1\]": lambda w, e, t: w.spawn("guard", (5, 5), route=[(1, 1), "ab"]),
    "facing": lambda w, e, t: w.spawn("guard", (5, 5), facing=(0, 0)),
    "no brain named": lambda w, e, t: w.spawn(lurker.Profile(brain="mine"), (5, 5)),
    "tree or a machine": lambda w, e, t: w.spawn("guard", (5, 5), brain=print),
    "another world": lambda w, e, t: e.follow(lurker.World(field()).add_target((1, 1))),
    "dt must": lambda w, e, t: w.step(-1),
    "radius must": lambda w, e, t: w.noise((5, 5), -1),
    "health must": lambda w, e, t: w.add_target((5, 5), health=0),
    "size must": lambda w, e, t: w.add_pool("chaser", size=0, home=(5, 5)),
    "speed must": lambda w, e, t: e.go_to((5, 5), speed=math.inf),
    "amount must": lambda w, e, t: t.damage("5"),
    "warp's point": lambda w, e, t: e.warp((-50, 5)),
    "position must": lambda w, e, t: setattr(t, "position", None),
    "crosses itself": lambda w, e, t: w.add_door([(1, 1), (3, 3), (3, 1), (1, 3)]),
    "square grid": lambda w, e, t: w.set_cells([(1, 1)], solid=True),
    "link's end": lambda w, e, t: w.add_link((5, 5), (500, 5)),
}


@pytest.mark.parametrize("message", BAD_CALLS)
def test_bad_input_is_named_and_changes_nothing(message):
    world = town()
    world.run(1)
    before = world.fingerprint()
    with pytest.raises(lurker.LurkerError, match=message) as caught:
        BAD_CALLS[message](world, world.enemies[0], world.targets[0])
    assert isinstance(caught.value, ValueError)
    assert world.fingerprint() == before


def test_a_spawn_in_a_wall_is_moved_out():
    enemy = lurker.World(divided()).spawn("guard", (19.7, 5))
    assert enemy.position == pytest.approx((19.2, 5), abs=0.02)


def test_a_games_order_takes_over_until_it_ends():
    world = lurker.World(field())
    guard, target = world.spawn("guard", (50, 50)), world.add_target((58, 50))
    until(world, lambda: guard.state == "chase", 1)
    guard.go_to((50, 56), run=True)
    events = until(world, lambda: guard.move_status == "arrived", 5)
    assert [change.new for change in only(events, lurker.StateChanged)] == ["idle"]
    assert len(only(events, lurker.Arrived)) == 1
    until(world, lambda: guard.state == "attack", 6)
    guard.follow(world.add_target((20, 20), team="enemy"))
    world.run(20)
    assert math.dist(guard.position, (20, 20)) < 1
    target.warp(np.add(guard.position, np.multiply(guard.facing, 5)))
    world.run(0.25)
    guard.stop()
    until(world, lambda: guard.state == "chase", 1)


def test_a_disabled_brain_stands_still_and_then_carries_on():
    world = lurker.World(field())
    guard = world.spawn("guard", (50, 50), target=world.add_target((90, 50)))
    world.run(1)
    guard.brain_enabled = False
    world.run(1)
    where = guard.position
    world.run(1)
    assert guard.position == where
    guard.brain_enabled = True
    world.run(1)
    assert guard.position[0] > where[0] + 1


def test_a_leaf_that_raises_is_named_and_the_world_goes_on():
    @condition
    def fragile(enemy):
        return 1 / enemy.blackboard["divisor"] > 0

    world = lurker.World(field())
    broken, walker = world.spawn(watcher(), (5, 5), brain=fragile), world.spawn(watcher(), (9, 9))
    broken.blackboard["divisor"] = 0
    walker.go_to((12, 9))
    with pytest.raises(lurker.BrainError, match=rf"Enemy {broken.id}.*fragile") as caught:
        world.run(5)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)
    broken.blackboard["divisor"] = 1
    events = world.run(5)
    assert (len(only(events, lurker.Spawned)), len(only(events, lurker.Arrived))) == (2, 1)


def test_a_leaf_may_spawn_despawn_and_kill_but_not_step():
    halts = []

    @action(halt=halts.append)
    def split(enemy):
        world = enemy.world
        with pytest.raises(lurker.LurkerError, match="inside a step"):
            world.step(TICK)
        if enemy.id < 40:
            for shift in (-1, 1):
                world.spawn(watcher(), np.add(enemy.position, (shift, 1)), brain=split)
            world.despawn(enemy) if enemy.id % 2 else enemy.damage(1000)
        return RUNNING

    world = lurker.World(field())
    world.spawn(watcher(), (50, 5), brain=split)
    events = world.run(5)
    assert len(world.enemies) == 40
    assert len(only(events, lurker.Despawned)) == len(halts) == 39
    assert np.isfinite(world.positions).all()


def test_events_and_notes_reach_a_group():
    brain = machine(
        state("idle"),
        transition("idle", "alarmed", on="alarm"),
        state(
            "alarmed",
            sequence(action(lambda enemy: enemy.group_blackboard.update(up=enemy) or RUNNING)),
        ),
    )
    world = lurker.World(field())
    ours, theirs = (
        world.spawn(watcher(), (x, 5), brain=brain, group=g) for x, g in ((5, "a"), (9, "b"))
    )
    world.run(0.1)
    world.send("alarm", group="a")
    world.run(0.1)
    assert (ours.state, theirs.state) == ("alarmed", "idle")
    assert (world.blackboard("a"), world.blackboard("b")) == ({"up": ours}, {})


def test_a_mass_of_timers_is_spread_over_ticks_and_all_are_served():
    world = lurker.World(field())
    for index in range(900):
        world.spawn("roamer", (5 + index % 30 * 3, 5 + index // 30 * 3))
    world.run(1.9)
    thinks = []
    for _ in range(90):
        world.step(TICK)
        thinks.append(world.stats.thinks)
    assert max(thinks) < 30
    assert {enemy.state for enemy in world.enemies} == {"wander"}


def test_raycast_finds_the_first_wall_or_body():
    world = lurker.World(divided())
    shooter, victim = world.add_target((5, 5)), world.spawn(watcher(), (10, 5))
    hit = world.raycast((5, 5), (30, 5))
    assert (hit.body, hit.point, hit.normal) == (
        victim,
        pytest.approx((9.7, 5)),
        pytest.approx((-1, 0)),
    )
    assert world.raycast((1, 5), (30, 5)).body is shooter
    for wall in (
        world.raycast((1, 5), (30, 5), ignore=[shooter, victim]),
        world.raycast((1, 5), (30, 5), bodies=False),
    ):
        assert (wall.body, wall.point, wall.distance) == (
            None,
            pytest.approx((19.5, 5)),
            pytest.approx(18.5),
        )
    assert world.raycast((1, 8), (15, 8)) is None


def test_enemies_within_matches_brute_force():
    world, random = lurker.World(field()), np.random.default_rng(0)
    for place in random.uniform(1, 99, (200, 2)):
        world.spawn(watcher(), place)
    near = [enemy for enemy in world.enemies if math.dist(enemy.position, (40, 60)) <= 20]
    assert len(near) > 10
    assert world.enemies_within((40, 60), 20) == sorted(
        near, key=lambda e: math.dist(e.position, (40, 60))
    )


def test_a_target_slides_along_walls():
    target = lurker.World(divided()).add_target((18, 5))
    assert target.slide((3, 1)) == target.position == pytest.approx((19.2, 6), abs=0.02)


def test_a_new_profile_takes_effect_at_once():
    world = lurker.World(divided())
    enemy, target = world.spawn(watcher(), (19.1, 5), facing=(-1, 0)), world.add_target((3, 5))
    enemy.damage(50)
    enemy.profile = watcher(sight={"range": 20}, body={"radius": 1, "max_health": 200})
    world.run(0.25)
    assert (enemy.sees(target), enemy.health) == (True, 100)
    assert enemy.position[0] <= 18.51
    enemy.profile = enemy.profile.replace(team="player")
    assert len(only(world.run(0.25), lurker.Lost)) == 1
    assert enemy.target is None


def test_profiles_reload_while_the_game_runs_and_a_mistake_changes_nothing(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text("[sight]\nrange = 3")
    world = lurker.World(field())
    enemy, target = world.spawn(lurker.Profile.load(file), (5, 5)), world.add_target((15, 5))
    world.spawn("guard", (80, 80))
    file.write_text("[sight]\nrnage = 20")
    with pytest.raises(lurker.BadFileError, match="rnage"):
        world.reload_profiles()
    world.run(0.25)
    assert not enemy.sees(target)
    file.write_text("[sight]\nrange = 20")
    assert world.reload_profiles() == [enemy]
    world.run(0.25)
    assert enemy.sees(target)


def test_a_polled_condition_is_asked_once_a_poll_and_acted_on_when_it_changes():
    asked = []

    @condition
    def bell(enemy):
        asked.append(enemy.world.time)
        return len(asked) > 10

    world = lurker.World(field())
    brain = selector(sequence(bell, state("up")), sequence(wait(1.1), state("late"), memory=True))
    enemy = world.spawn(watcher(), (5, 5), brain=brain)
    changes = only(world.run(3), lurker.StateChanged)
    assert [(change.new, change.time) for change in changes] == [("late", 1.1), ("up", asked[10])]
    assert enemy.state == "up"
    assert 0 < min(np.diff(asked)) <= max(np.diff(asked)) <= 0.2 + 1e-9
