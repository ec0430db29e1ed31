import io
import json
import math
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from stages import DOORWAY, TICK, box, field, storeys, two_rooms, until, watcher
from support import only, python

import lurker
from lurker.brains import sequence, state, wait

KEPT = Path(__file__).with_name("saves")


def busy_world():
    world = lurker.World(two_rooms(), seed=5)
    world.add_target((3, 3), health=400)
    world.add_door(DOORWAY, open=True)
    world.add_obstacle(box(14, 7, 15, 8))
    world.add_area(box(1, 7, 4, 9), "mud")
    world.add_link((9.5, 1), (11.5, 1))
    mother = world.spawn("mother", (15, 3), route=[(15, 3), (18, 7)])
    world.add_pool("chaser", size=4, home=mother)
    world.spawn("scout", (8, 3), facing=(-1, 0))
    world.spawn("guard", (18, 5), route=[(18, 5), (5, 5)], group="watch")
    for name, at in [("guard_tree", (6, 8)), ("roamer", (19, 1)), ("zombie", (13, 9))]:
        world.spawn(name, at)
    return world


def play(world, first, last):
    """The game's side of the story, which depends only on the frame's number."""
    events = []
    for frame in range(first, last):
        world.targets[0].position = (4 + 2 * math.cos(frame / 40), 4 + 2 * math.sin(frame / 40))
        world.doors[0].open = frame % 200 < 150
        if frame % 130 == 129:
            world.enemies[-1].damage(1000, by=world.targets[0])
        events += world.step(1 / 50)
    return events


def reloaded(world, folder, **options):
    world.save(folder / "game.lurker")
    return lurker.World.load(folder / "game.lurker", **options)


def test_a_world_saved_at_any_step_goes_on_the_same(tmp_path):
    plain = busy_world()
    story = play(plain, 0, 450)
    assert {lurker.Hit, lurker.Died, lurker.Despawned} <= set(map(type, story))
    world, events, winding_up = busy_world(), [], False
    for frame in range(0, 450, 9):
        world = reloaded(world, tmp_path)
        winding_up |= any(enemy.attacking for enemy in world.enemies)
        events += play(world, frame, frame + 9)
    assert winding_up
    assert repr(events) == repr(story)
    assert world.fingerprint() == plain.fingerprint()


def test_a_new_process_goes_on_to_the_same_fingerprint(tmp_path):
    world = busy_world()
    play(world, 0, 170)
    world.save(tmp_path / "a save é.lurker")
    world.run(10)
    code = (
        "import lurker, sys; w = lurker.World.load(sys.argv[1]); w.run(10); print(w.fingerprint())"
    )
    result = python("-c", code, tmp_path / "a save é.lurker")
    assert result.stdout.strip() == world.fingerprint(), result.stderr


def test_a_3d_world_goes_on_the_same(tmp_path):
    world = lurker.World(storeys())
    world.spawn("guard", (5, 8, 0), target=world.add_target((5, 8, 3)))
    world.add_obstacle([(x, y, 0) for x, y in box(14, 5, 16, 9)])
    world.run(3)
    twin = reloaded(world, tmp_path)
    assert repr(twin.run(12)) == repr(events := world.run(12))
    assert only(events, lurker.Hit)
    assert twin.fingerprint() == world.fingerprint()


CHANGES = [
    lambda w: w.enemies[2].damage(1),
    lambda w: w.enemies[2].blackboard.update(a=1),
    lambda w: w.enemies[2].random.random(),
    lambda w: w.enemies[2].stun(1),
    lambda w: setattr(w.targets[0], "height", 1),
    lambda w: setattr(w.doors[0], "open", False),
    lambda w: w.set_cells([(0, 0)], solid=True),
    lambda w: w.noise((1, 1), 3),
    lambda w: w.step(0.001),
]


def test_the_fingerprint_notices_every_change():
    world = busy_world()
    prints = [world.fingerprint()]
    for change in CHANGES:
        change(world)
        prints.append(world.fingerprint())
    assert len(set(prints)) == len(prints)


def test_blackboards_keep_their_values_and_handles(tmp_path):
    world = busy_world()
    enemy, gone = world.enemies[2], world.enemies[3]
    world.despawn(gone)
    plain = {"point": (1.5, 2.0), "deep": [{"$tuple": None, 3: math.inf}], "text": "é\n"}
    enemy.blackboard.update(
        plain, by={world.targets[0]: world.doors[0]}, gone=gone, n=np.float32(2)
    )
    world.blackboard("watch")["leader"] = enemy
    twin = reloaded(world, tmp_path)
    notes = twin.find(enemy.id).blackboard
    assert {key: notes[key] for key in plain} == plain
    assert (notes["by"], notes["n"]) == ({twin.targets[0]: twin.doors[0]}, 2)
    assert (notes["gone"].id, notes["gone"].alive) == (gone.id, False)
    assert twin.find(enemy.id).group_blackboard == {"leader": twin.find(enemy.id)}
    assert twin.fingerprint() == world.fingerprint()


def test_a_failed_save_names_the_cause_and_keeps_the_old_file(tmp_path):
    world, file = busy_world(), tmp_path / "game.lurker"
    world.save(file)
    old = file.read_bytes()
    world.enemies[0].blackboard["sprite"] = object()
    with pytest.raises(lurker.BadValueError, match=r"blackboard\['sprite'\]"):
        world.save(file)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (old, [file])
    with pytest.raises(lurker.BadFileError, match="does not exist"):
        busy_world().save(tmp_path / "nowhere" / "game.lurker")


def test_own_brains_are_handed_over_and_an_edited_one_restarts(tmp_path):
    brain = sequence(state("first", wait(1)), state("second", wait(9)))
    world = lurker.World(field(), brains={"mine": brain})
    world.spawn(watcher(brain="mine"), (5, 5), target=world.add_target((80, 80)))
    world.run(2)
    with pytest.raises(lurker.BadFileError, match=r"brains=\{'mine'"):
        reloaded(world, tmp_path)
    same = reloaded(world, tmp_path, brains={"mine": brain})
    with pytest.warns(lurker.LurkerWarning, match="'mine' has changed"):
        edited = reloaded(world, tmp_path, brains={"mine": state("other", wait(5))})
    for twin, expected in [(same, "second"), (edited, "other")]:
        twin.step(TICK)
        assert (twin.enemies[0].state, twin.enemies[0].last_known) == (expected, (80, 80))


def test_a_brain_that_was_never_named_is_recognised(tmp_path):
    brain = state("mine", wait(9))
    world = lurker.World(field())
    world.spawn(watcher(), (5, 5), brain=brain)
    world.run(1)
    twin = reloaded(world, tmp_path, brains={"other": wait(1), "any name": brain})
    assert twin.fingerprint() == world.fingerprint()


def rewritten(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(result := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(
                name, json.dumps(change(json.loads(content))) if "json" in name else content
            )
    return result.getvalue()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "empty"),
        (lambda data: b"hello", "not a Lurker save"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (lambda data: data[:200] + bytes(8) + data[208:], "damaged"),
        (lambda data: rewritten(data, lambda meta: meta | {"version": 99}), "newer"),
        (lambda data: rewritten(data, lambda meta: meta | {"enemies": [{}]}), "damaged"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, spoil, message):
    file = tmp_path / "game.lurker"
    busy_world().save(file)
    file.write_bytes(spoil(file.read_bytes()))
    with pytest.raises(lurker.BadFileError, match=rf"game\.lurker.*{message}"):
        lurker.World.load(file)


@pytest.mark.filterwarnings("ignore:The brain .* has changed")
def test_the_kept_save_of_format_1_opens_whole():
    """It is busy_world() after play(world, 0, 170). Never write it again: add another."""
    world = lurker.World.load(KEPT / "format-1.lurker")
    assert world.time == pytest.approx(3.4)
    assert [enemy.profile.name for enemy in world.enemies][:3] == ["mother", "scout", "guard"]
    assert (world.doors[0].open, world.areas[0].name, len(world.links)) == (False, "mud", 1)
    assert (world.pools[0].size, world.enemies[2].group) == (4, "watch")
    assert world.enemies[3].target is world.targets[0]
    health = world.targets[0].health
    until(world, lambda: world.targets[0].health < health, 10)


places = st.tuples(st.floats(0.5, 20.5), st.floats(0.5, 9.5))
KINDS = ["guard", "guard_tree", "roamer", "zombie", "scout", "chaser"]
CALLS = {
    "step": lambda w, e, p: w.step(p[0] / 80),
    "run": lambda w, e, p: w.run(p[1] / 4),
    "spawn": lambda w, e, p: w.spawn(KINDS[int(p[0]) % len(KINDS)], p),
    "despawn": lambda w, e, p: w.despawn(e),
    "go_to": lambda w, e, p: e.go_to(p),
    "follow": lambda w, e, p: e.follow(w.targets[0]),
    "stop": lambda w, e, p: e.stop(),
    "warp": lambda w, e, p: e.warp(p),
    "place": lambda w, e, p: setattr(e, "position", p),
    "push": lambda w, e, p: e.push((p[0] - 10, p[1] - 5)),
    "stun": lambda w, e, p: e.stun(p[1] / 5),
    "damage": lambda w, e, p: e.damage(p[0] * 8, by=w.targets[0]),
    "refit": lambda w, e, p: setattr(
        e, "profile", lurker.Profile.preset("guard").replace(team="red")
    ),
    "move": lambda w, e, p: setattr(w.targets[0], "position", p),
    "life": lambda w, e, p: setattr(w.targets[0], "alive", p[0] > 5),
    "noise": lambda w, e, p: w.noise(p, 15),
    "alert": lambda w, e, p: w.alert(p),
    "door": lambda w, e, p: setattr(w.doors[0], "open", not w.doors[0].open),
    "crate": lambda w, e, p: setattr(w.obstacles[0], "position", p),
    "cell": lambda w, e, p: w.set_cells([(10, int(p[1]))], solid=p[0] > 15),
}
calls = st.lists(
    st.tuples(st.sampled_from(list(CALLS)), st.integers(0, 99), places), min_size=8, max_size=30
)


def make_calls(world, script):
    events = []
    for name, pick, place in script:
        living = [enemy for enemy in world.enemies[1:] if enemy.alive] or [
            world.spawn("guard", (2, 2))
        ]
        result = CALLS[name](world, living[pick % len(living)], place)
        events += result if name in ("step", "run") else []
    return events + world.run(0.5)


@settings(max_examples=30)
@given(calls, calls)
def test_any_calls_keep_the_world_sound_and_exactly_savable(tmp_path_factory, before, after):
    world = busy_world()
    events = make_calls(world, before)
    world.noise((5, 5), 9)
    twin = reloaded(world, tmp_path_factory.mktemp("saves"))
    assert twin.fingerprint() == world.fingerprint()
    events += (later := make_calls(world, after))
    assert repr(make_calls(twin, after)) == repr(later)
    assert twin.fingerprint() == world.fingerprint()

    assert np.isfinite(world.positions).all()
    assert [event.time for event in events] == sorted(event.time for event in events)
    spawned, gone = (
        {e.enemy for e in only(events, kind)} for kind in (lurker.Spawned, lurker.Despawned)
    )
    assert spawned - gone == set(world.enemies)
    pool = world.pools[0]
    assert pool.waiting + len(pool.members) == pool.size
