"""Every way of changing a world is journalled, and a replay says where it parts from the game."""

import collections
import enum
import fractions
import subprocess
import sys

import numpy as np
import pytest
from stages import DOORWAY, TICK, box, field, storeys, two_rooms
from support import python

import lurker
from lurker import debug
from lurker.apps._cli import main
from lurker.brains import RUNNING, action, condition, selector, sequence, state
from lurker.debug._recording import _checksums, _file
from lurker.enemies import hunt, wander
from lurker.simulation.api._handle import recorded_call
from lurker.simulation.api._world import HANDLES

# Public methods that are not journalled, and why they need not be.
STEPS = {"step", "run"}  # The world reports these itself.
THE_GAMES_OWN = {"user_data"}  # no part of the world
BY_OTHER_MEANS = {
    "blackboard",
    "reload_profiles",
    "watch_files",
    "save",
    "save_in_background",
    "load",
}
QUESTIONS = {
    "World": {
        "enemies_within": lambda g: g.world.enemies_within((5, 5), 9),
        "find": lambda g: g.world.find(2),
        "fingerprint": lambda g: g.world.fingerprint(),
        "light_at": lambda g: g.world.light_at((5, 5)),
        "light_levels": lambda g: g.world.light_levels([(5, 5)]),
        "line_of_sight": lambda g: g.world.line_of_sight((1, 1), (18, 5)),
        "path": lambda g: g.world.path((1, 1), (18, 5)),
        "sphere_cast": lambda g: g.world.sphere_cast((1, 1), (18, 5), 0.3),
        "would_block": lambda g: g.world.would_block(box(9, 3, 12, 7), (1, 1), (18, 5)),
        "raycast": lambda g: g.world.raycast((1, 1), (18, 5)),
    },
    "Director": {"stress": lambda g: [it.stress(g.player) for it in g.world.directors]},
    "Enemy": {
        "alertness": lambda g: g.guard.alertness(),
        "awareness": lambda g: g.guard.awareness(),
        "brain_text": lambda g: g.guard.brain_text(),
        "can_attack": lambda g: g.guard.can_attack(g.player),
        "rounds": lambda g: g.guard.rounds(),
        "break_at": lambda g: g.guard.break_at("chase", lambda enemy: None),
        "can_reach": lambda g: g.guard.can_reach((18, 5)),
        "direction": lambda g: g.guard.direction(8),
        "explain": lambda g: g.guard.explain(g.player),
        "is_near": lambda g: g.guard.is_near(),
        "memory_of": lambda g: g.guard.memory_of(g.player),
        "notice_rates": lambda g: g.guard.notice_rates([(5, 5)]),
        "sees": lambda g: g.guard.sees(),
        "view_polygon": lambda g: g.guard.view_polygon(),
    },
}


class Game:
    def __init__(self, **options):
        self.world = lurker.World(two_rooms(), seed=3, **options)
        self.player = self.world.add_target((3, 5), health=1000)
        self.guard = self.world.spawn("guard", (8, 5), facing=(-1, 0))
        self.roamer = self.world.spawn("roamer", (16, 3))
        self.world.run(0.3)


def replays(world, path, **options):
    """Check that a closed recording leads to exactly this world."""
    result = debug.replay(path, **options)
    assert result.matched, result
    assert result.note == ""
    assert result.world.fingerprint() == world.fingerprint()
    return result


def every_input(g):
    """Each input in turn, with a pause for some ticks at every yield."""
    world, player, guard, roamer = g.world, g.player, g.guard, g.roamer
    world.prepare("zombie", player)
    pool = world.add_pool("zombie", size=4, home=(18, 8), released_by={"guard", "scout"})
    director = world.add_director(["zombie", lurker.Profile()], rate=9, distance=(2, 9))
    director.hunter = roamer
    yield guard.report()
    director.enabled = False
    yield guard.attack(player)
    yield guard.shout()
    yield guard.surround()
    door = world.add_door(DOORWAY)
    crate = world.add_obstacle(box(5, 7, 6, 8), blocks="sight")
    mud = world.add_area(box(12, 1, 14, 9), "mud")
    vault = world.add_link((9, 1), (12, 1), kind="vault", arc=True, one_at_a_time=True)
    vault.enabled = False
    world.add_hiding_place(box(1, 1, 2, 2), found_within=1)
    yield world.set_cells([(10, 8), (10, 9)], solid=False)
    door.opened_by = ["guard", lurker.Profile()]
    door.open, crate.position, pool.enabled = True, (5, 2), False
    pool.profile = pool.profile.replace(movement={"run_speed": 7})
    crate.outline = box(4, 1, 6, 2)
    yield mud.remove()
    world.ambient_light = 0.2
    lamp = world.add_light((4, 4), 6)
    lamp.position, lamp.direction, lamp.angle = (5, 5), (0, 1), 70
    lamp.range, lamp.intensity, lamp.on = 7, 0.5, False
    yield
    player.position, player.height, player.health = (3.2, 5), 1.2, 900
    player.footsteps = lurker.Footsteps(growth=3)
    yield player.slide((0.3, 0.2))
    yield player.warp((18, 1))
    yield guard.search_spot()
    yield guard.find_cover((2, 2), within=20, must_peek=False)
    yield guard.claim((3, 3))
    yield guard.tell_squad()
    yield guard.bark("over here")
    yield player.damage(5, by=guard)
    yield world.noise((6, 6), 9, source=player)
    yield world.alert((2, 2), radius=40, target=player)
    yield guard.pursue(run=False)
    yield guard.forget()
    yield guard.go_to((2, 8), speed=3, within=0.5, brake=False)
    yield guard.follow(roamer)
    yield guard.spin(90)
    yield guard.look_at(player)
    guard.stance, guard.speed_factor, guard.leader, roamer.team = "crouch", 0.5, roamer, "red"
    yield guard.dash((1, 0), speed=9, distance=2)
    yield guard.reload()
    yield world.shoot((2, 2), (9, 3), damage=1, by=player)
    yield guard.go_home()
    yield guard.stop()
    yield guard.face((0, 0))
    yield guard.push((2, 1))
    yield guard.stun(0.1)
    yield guard.warp(guard.random_point(4))
    yield guard.damage(10, by=player)
    guard.send("bell")
    yield world.send("bell", group="east")
    guard.position, guard.facing, guard.health = (7, 7), (0, 1), 40
    guard.group, guard.home, guard.route = "east", (2, 2), {(2, 2): [(8, 2), (8, 8)]}
    roamer.brain_enabled, roamer.profile = False, "chaser"
    yield world.reload_profiles()
    player.alive = False
    yield world.add_target((4, 4), team="dog", footsteps=False)
    yield world.spawn(lurker.Profile(name="post"), (3, 3), target=guard)
    yield world.despawn(roamer)


def side_view_inputs(world):
    """Those that only a side view takes."""
    yield world.spawn("jumper", (1, 4)).launch((2, -5))
    yield (platform := world.add_platform((3, 2, 2, 0.2)))
    platform.position = (6, 2.1)
    yield
    yield platform.remove()


OWNERS = dict.fromkeys(
    base for kind in (lurker.World, *HANDLES.values()) for base in kind.__mro__[:-1]
)


def public_members():
    for owner in OWNERS:
        yield from ((owner, *item) for item in vars(owner).items() if item[0][0] != "_")


def test_every_public_method_is_an_input_or_known_to_change_nothing():
    known = STEPS | BY_OTHER_MEANS | {n for q in QUESTIONS.values() for n in q}
    unknown = [
        f"{owner.__name__}.{name}"
        for owner, name, member in public_members()
        if not (isinstance(member, property) or name in known or recorded_call(owner, name))
    ]
    assert not unknown, "Mark each with @recorded, or add it to QUESTIONS here."


def test_every_public_setter_is_recorded():
    for kind in (getattr(lurker, name) for name in lurker.__all__):
        for owner in getattr(kind, "__mro__", ()):
            for name, each in vars(owner).items():
                if isinstance(each, property) and each.fset and name not in THE_GAMES_OWN:
                    assert owner in OWNERS
                    assert recorded_call(owner, f"={name}"), f"{name} needs @recorded_setter."


def test_a_method_kept_from_before_the_recording_began_is_journalled(tmp_path):
    g = Game()
    slide, noise = g.player.slide, g.world.noise
    with debug.record(g.world, path := tmp_path / "kept.rec"):
        slide((0.5, 0.5))
        noise((15, 3), 20)
        g.world.run(0.5)
    replays(g.world, path)


def test_questions_change_nothing():
    g = Game()
    before = g.world.fingerprint()
    for name, ask in (item for group in QUESTIONS.values() for item in group.items()):
        ask(g)
        assert g.world.fingerprint() == before, name


def test_a_game_that_uses_every_input_replays(tmp_path):
    g, called = Game(), set()
    side_view = lurker.World(lurker.Level.from_grid(["." * 9] * 4 + ["#" * 9], side_view=True))
    for world, inputs in ((g.world, every_input(g)), (side_view, side_view_inputs(side_view))):
        with debug.record(world, path := tmp_path / "all.rec") as recorder:

            def noting(owner, name, function, *arguments, call=recorder._session.call):
                called.add(function.__qualname__)
                return call(owner, name, function, *arguments)

            recorder._session.call = noting
            for _ in inputs:
                world.step(0.07)
        replays(world, path)
    inputs = {
        f"{owner.__name__}.{name}"
        for owner, name, member in public_members()
        if (getattr(member, "fset", None) and name not in THE_GAMES_OWN)
        or recorded_call(owner, name)
    }
    assert not inputs - called, "Use each of these in every_input."


@pytest.mark.parametrize("begins_at", [3, 9, 17, 26])
def test_a_recording_can_begin_at_any_moment_and_leaves_the_game_as_it_was(tmp_path, begins_at):
    recorded, plain = Game(), Game()
    for turn, _ in enumerate(zip(every_input(recorded), every_input(plain), strict=True)):
        if turn == begins_at:
            recorder = debug.record(recorded.world, tmp_path / "late.rec")
        recorded.world.step(0.023)
        plain.world.step(0.023)
    recorder.close()
    replays(plain.world, recorder.path)


def test_worlds_that_are_not_recorded_pay_nothing(tmp_path):
    before = list(public_members())
    first, second, bystander = Game(), Game(), Game()
    with debug.record(first.world, tmp_path / "1.rec"):
        with debug.record(second.world, tmp_path / "2.rec"):
            for game, way in ((first, 1), (second, 2), (bystander, 3)):
                game.player.slide((0, way))
                game.world.run(0.2)
        first.guard.stun(1)
    assert list(public_members()) == before
    replays(first.world, tmp_path / "1.rec")
    replays(second.world, tmp_path / "2.rec")


def test_the_orders_of_brains_are_not_journalled(tmp_path):
    g = Game()
    with debug.record(g.world, path := tmp_path / "quiet.rec"):
        assert any(isinstance(event, lurker.Hit) for event in g.world.run(5))
    file = _file.Reader(path)
    chunks = [file.read(_file.INPUTS, n)["entries"] for n in range(file.count(_file.INPUTS))]
    assert [e for chunk in chunks for e in chunk if type(e) is float or e[0][0] != "$"] == [5.0]


class Vector:
    """As engines' vectors are: a sequence, but neither a tuple nor iterable in itself."""

    def __init__(self, *parts):
        self.parts = list(parts)

    def __getitem__(self, index):
        return self.parts[index]


def test_arguments_in_all_their_forms_replay(tmp_path):
    g = Game()
    world, team = g.world, enum.StrEnum("Team", ["red"]).red
    gone = world.spawn("guard", (5, 8))
    world.despawn(gone)
    world.step(TICK)
    line = lurker.Marker(position=(4, 4), points=((2, 2), (8, 2), (8, 8)), closed=True)
    with debug.record(world, path := tmp_path / "forms.rec"):
        g.player.position = moved = Vector(3.1, 5.1)
        moved.parts[0] = 9.0
        g.player.slide(np.array([0.1, 0.3], np.float32))
        g.player.warp(part / 3 for part in (10, 11))
        g.guard.go_to(collections.deque([np.int16(2), fractions.Fraction(7, 3)]), run=object())
        g.guard.damage(np.float32(0.1), by=gone)
        world.spawn("guard", line, route=line, group=team)
        world.spawn("guard", [5, 6], route=(zip([2, 8], [3, 4], strict=True)))
        world.add_obstacle([iter(corner) for corner in box(14, 6, 15, 7)])
        world.add_door(np.array(DOORWAY), open=np.bool_(True))
        world.set_cells({(3, 0), (4, 0)}, solid=1)
        with pytest.raises(lurker.BadValueError, match="from any floor"):
            world.spawn("guard", (500, 500))
        with pytest.raises(lurker.BadValueError, match="another world"):
            g.guard.follow(Game().player)
        world.run(1)
    replays(world, path)


@action
def heed_notes(enemy):
    board = enemy.blackboard
    enemy.go_to(board["stops"][-1], speed=enemy.group_blackboard.get("speed", 1))
    board["thoughts"] = board.get("thoughts", 0) + enemy.random.random()
    return RUNNING


def test_what_a_game_does_through_references_that_it_kept_replays(tmp_path):
    world = lurker.World(field(), brains={"heed": heed_notes})
    enemy = world.spawn("guard", (50, 50), brain="heed", group="g")
    stops = enemy.blackboard["stops"] = [(60, 50)]
    board, shared, chance, step = enemy.blackboard, world.blackboard("g"), enemy.random, world.step
    with debug.record(world, path := tmp_path / "notes.rec"):
        for change in (
            lambda: stops.append((40, 60)),
            lambda: shared.update(speed=4),
            lambda: shared.update(speed=4.0),
            lambda: chance.uniform(0, 1),
            lambda: enemy.go_to(enemy.random_point(9 * chance.random())) or enemy.stop(),
            lambda: board.update(map=np.zeros(3), friend=world.spawn("guard", (20, 20))),
            lambda: board["map"].fill(2),
            lambda: world.despawn(board["friend"]),
            lambda: board.update(map=board.pop("map")),
            lambda: board.pop("friend"),
        ):
            change()
            step(0.25)
    assert enemy.position[1] > 52
    replays(world, path, brains={"heed": heed_notes})


def test_a_question_that_bakes_a_mesh_replays(tmp_path):
    g, fat = Game(), lurker.Profile.preset("roamer").replace(body={"radius": 0.6})
    with debug.record(g.world, path := tmp_path / "bake.rec"):
        g.world.path((2, 2), (18, 2), fat.replace(movement={"area_costs": {"ice": 2}}))
        crate = g.world.add_obstacle(box(4, 2, 5, 3))
        for place in range(3, 9):
            crate.position = (place, 7)
        g.world.add_area(box(12, 1, 14, 9), "mud")
        g.world.spawn(fat, (2, 2))
        g.world.run(4)
    replays(g.world, path)


def test_reloaded_profiles_replay_without_their_files(tmp_path):
    (file := tmp_path / "brute.toml").write_text('extends = "chaser"')
    g = Game()
    brute = g.world.spawn(lurker.Profile.load(file), (18, 5), target=g.player)
    g.world.add_pool(brute.profile, size=2, home=(18, 8))
    with debug.record(g.world, path := tmp_path / "reload.rec"):
        file.write_text('extends = "chaser"\n[movement]\nrun_speed = 1.25')
        assert g.world.reload_profiles() == [brute]
        g.world.alert((3, 3))
        g.world.run(1)
    file.unlink()
    assert replays(g.world, path).world.find(brute.id).profile.movement.run_speed == 1.25


def test_a_game_on_storeys_replays(tmp_path):
    world = lurker.World(storeys(), tick_rate=30)
    player = world.add_target((3, 8, 3))
    with debug.record(world, path := tmp_path / "3d.rec"):
        chaser = world.spawn("chaser", (27, 8, 0), target=player)
        for _ in range(400):
            player.slide((0.005, 0, 0))
            world.step(1 / 47)
    assert chaser.position[2] > 1
    replays(world, path)


def moody(mood):
    """A brain that reads something outside the world, which no recording can hold."""

    @condition
    def is_grumpy(enemy):
        return enemy.world.time >= mood["grumpy_from"]

    @action
    def sulk(enemy):
        enemy.spin(90)
        return RUNNING

    return selector(sequence(is_grumpy, state("sulk", sulk)), hunt, wander)


def test_a_replay_names_the_first_tick_that_differs(tmp_path):
    mood = {"grumpy_from": 2.0}
    world = lurker.World(field())
    with debug.record(world, path := tmp_path / "moody.rec"):
        enemy = world.spawn("roamer", (50, 50), brain=moody(mood))
        events = world.run(5)
    (sulked,) = (each.time for each in events if getattr(each, "new", "") == "sulk")
    replays(world, path, brains={"any name": moody(mood)})

    result = debug.replay(path, brains={"any name": moody({"grumpy_from": 4.0})})
    assert result.first_difference == round(sulked * 60) + 1
    assert not result.matched
    assert f"first differs at tick {result.first_difference} " in str(result)
    assert result.world.find(enemy.id).state != "sulk"
    assert result.world.time == pytest.approx(sulked + TICK)


def test_a_difference_with_no_effect_is_caught_by_the_fingerprint(tmp_path):
    def scribe(word):
        return {"b": action(lambda enemy: enemy.world.blackboard("g").update(word=word))}

    world = lurker.World(field(), brains=scribe("yes"))
    world.spawn("guard", (5, 5), brain="b")
    with debug.record(world, path := tmp_path / "word.rec"):
        world.run(1)
    result = debug.replay(path, brains=scribe("no"))
    assert result.first_difference == 60
    assert "fingerprint" in result.note


def test_a_replay_can_stop_early_and_be_played_on(tmp_path):
    g, twin = Game(), Game()
    with debug.record(g.world, path := tmp_path / "long.rec"):
        g.world.run(3)
    world = debug.replay(path, until=1.5).world
    assert world.time == 1.5
    world.run(1.8)
    twin.world.run(3)
    assert world.fingerprint() == twin.world.fingerprint()


def test_a_brain_that_raises_replays_as_it_did(tmp_path):
    brains = {"b": selector(condition(lambda enemy: 1 / (enemy.world.time < 0.5) < 0), wander)}
    world = lurker.World(field(), brains=brains)
    world.spawn("guard", (5, 5), brain="b")
    with pytest.raises(lurker.BrainError), debug.record(world, path := tmp_path / "raise.rec"):
        world.run(2)
    replays(world, path, brains=brains)


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_blackboard_that_cannot_be_saved_leaves_a_recording_to_view(tmp_path, from_the_start):
    g, path = Game(), tmp_path / "sprite.rec"

    def play():
        g.guard.blackboard["sprite"] = object() if from_the_start else None
        with debug.record(g.world, path):
            g.world.run(0.7)
            g.guard.blackboard["sprite"] = object()
            g.world.run(1)

    with pytest.warns(lurker.LurkerWarning, match=r"not replayed.*\['sprite'\]"):
        play()
    assert debug.Recording(path).end == pytest.approx(2)
    if from_the_start:
        with pytest.raises(lurker.BadFileError, match=r"viewed, but not replayed.*sprite"):
            debug.replay(path)
    else:
        result = debug.replay(path)
        assert (result.matched, result.ticks) == (True, 42)
        assert "sprite" in result.note


@pytest.mark.parametrize("key", ["lurker", "platform"])
def test_another_version_or_platform_is_named(tmp_path, monkeypatch, key):
    g, other = Game(), _checksums.build() | {key: "elsewhere"}
    with monkeypatch.context() as patch:
        patch.setattr(_checksums, "build", lambda: other)
        with debug.record(g.world, path := tmp_path / "other.rec"):
            g.world.run(0.5)
    with pytest.raises(lurker.BadFileError, match=r"elsewhere.*can still be viewed.*--force"):
        debug.replay(path)
    replays(g.world, path, force=True)


@pytest.mark.parametrize("name", ["save", "__init__", "=_level", "=__class__"])
def test_a_file_can_call_nothing_but_inputs(tmp_path, name):
    with debug.record(Game().world, path := tmp_path / "forged.rec") as recorder:
        recorder._session._entries.append([name, 0, str(tmp_path / "written"), {}])
    with pytest.raises(lurker.BadFileError, match="damaged"):
        debug.replay(path)
    assert not (tmp_path / "written").exists()


def test_the_command_takes_brains_only_from_its_flag(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    source = (
        "from lurker.enemies import idle, wander\nBRAINS = {'mine': wander}\nODD = {'mine': idle}"
    )
    (tmp_path / "ai.py").write_text(source)
    world = lurker.World(field(), brains={"mine": wander})
    with debug.record(world, tmp_path / "own.rec"):
        world.spawn("guard", (50, 50), brain="mine")
        world.run(2)

    def run(*flags):
        with pytest.raises(SystemExit) as ended:
            main(["replay", "own.rec", *flags])
        return ended.value.code, "".join(capsys.readouterr())

    for flags, status, words in (
        ((), 1, "--brains FILE.py:NAME"),
        (("--brains", "ai.py:BRAINS"), 0, world.fingerprint()),
        (("--brains", "ai:ODD"), 1, "first differs at tick 1 "),
        (("--brains", "ai.py:BRAIN"), 1, "Did you mean 'BRAINS'"),
    ):
        found = run(*flags)
        assert (found[0], words in found[1], "Traceback" in found[1]) == (status, True, False), (
            found
        )


CRASHING = """
import lurker
world = lurker.World(lurker.Level.from_grid(["." * 20] * 10))
player = world.add_target((2, 2))
world.spawn("roamer", (15, 5))
lurker.debug.record(world, "crash.rec")
for _ in range(200):
    player.slide((0.02, 0))
    world.step(1 / 60)
print(world.fingerprint(), flush=True)
"""


def test_an_uncaught_error_leaves_a_whole_recording(tmp_path):
    done = python("-c", CRASHING + "1 / 0", cwd=tmp_path)
    assert "ZeroDivisionError" in done.stderr
    assert debug.Recording(tmp_path / "crash.rec").complete
    assert debug.replay(tmp_path / "crash.rec").world.fingerprint() == done.stdout.strip()


def test_a_killed_game_loses_at_most_half_a_second(tmp_path):
    command = [sys.executable, "-c", CRASHING + "input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as game:
        assert game.stdout.readline()
        game.kill()
    recording, result = (
        debug.Recording(tmp_path / "crash.rec"),
        debug.replay(tmp_path / "crash.rec"),
    )
    assert (recording.complete, recording.end) == (False, 3.0)
    assert recording.at(3).targets[1].position == pytest.approx((5.6, 2), abs=0.002)
    assert (result.matched, result.ticks) == (True, 180)
    assert "not closed" in result.note
