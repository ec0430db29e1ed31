"""A recording shows what happened, in any order, and whatever became of its file."""

import io
import random
import struct

import numpy as np
import pytest
import shapely
from recorded_game import CRATE, DOOR, FORMAT_1, GUARD, PLAYER, ROAMER, SENTRY, play
from stages import TICK, divided, field, storeys

import lurker
from lurker import debug
from lurker.debug._recording import _file

SECONDS = 14  # long enough that late moments do not lean on the first chunk


def seen_live(world):
    return {
        "player": (world.targets[0].position, world.targets[0].health),
        "fixtures": [each.id for each in (*world.doors, *world.obstacles, *world.lights)],
        "enemies": {
            enemy.id: {
                "position": enemy.position,
                "facing": enemy.facing,
                "state": enemy.state,
                "running": [x[1:].strip() for x in enemy.brain_text().split("\n") if x[0] == "*"],
                "visible": tuple(each.id for each in enemy.visible),
                "memory": enemy.memory,
                "awareness": enemy.awareness(),
                "explanation": str(enemy.explain(world.targets[0])),
                "cone": enemy.view_polygon(),
            }
            for enemy in world.enemies
        },
    }


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path, truth, happened = tmp_path_factory.mktemp("recording") / "game.rec", {}, []

    def note(world, events):
        truth[round(world.time * 60)] = seen_live(world)
        happened.extend(events)

    play(path, SECONDS, note)
    return path, truth, happened


def test_every_tick_is_as_the_game_saw_it_in_whatever_order_it_is_asked_for(played):
    path, truth, _ = played
    recording = debug.Recording(path)
    assert (recording.start, recording.end, recording.complete) == (0, SECONDS, True)
    for tick in random.Random(1).sample(sorted(truth), len(truth)):
        moment, live = recording.at(tick * TICK), truth[tick]
        assert moment.tick == tick
        assert moment.targets[PLAYER].position == pytest.approx(live["player"][0], abs=0.002)
        assert moment.targets[PLAYER].health == live["player"][1]
        assert list(moment.fixtures) == live["fixtures"]
        assert moment.fixtures[DOOR]["open"] == (tick > 60)
        assert list(moment.enemies) == list(live["enemies"])
        for enemy, real in zip(moment.enemies.values(), live["enemies"].values(), strict=True):
            assert enemy.position == pytest.approx(real["position"], abs=0.002)
            assert enemy.facing == pytest.approx(real["facing"], abs=0.007)
            assert (enemy.state, enemy.visible) == (real["state"], real["visible"])
            assert [label for _, label, running in enemy.brain if running] == real["running"]
            assert enemy.awareness == pytest.approx(real["awareness"], abs=0.004)
            if memory := real["memory"]:
                assert enemy.last_known == pytest.approx(memory.position, abs=0.02)
                assert (enemy.known_by, enemy.known_at) == (memory.source, memory.time)
            else:
                assert enemy.last_known is None
            assert 0 <= moment.time - enemy.explained_at < 0.2
            if then := truth.get(round(enemy.explained_at * 60)):
                assert enemy.explanations == (then["enemies"][enemy.id]["explanation"],)


def test_events_are_kept_in_order_and_lead_to_the_moments_that_show_them(played):
    path, _, happened = played
    recording = debug.Recording(path)
    assert [(each.kind, each.fields["time"]) for each in recording.events] == [
        (type(each).__name__, each.time) for each in happened
    ]
    for kept, real in zip(recording.events, happened, strict=True):
        assert kept.fields.get("position") == pytest.approx(
            getattr(real, "position", None), abs=0.002
        )
    changes = [each for each in recording.events if each.kind == "StateChanged"]
    changes = [each for each in changes if each.ids == (GUARD,)]
    assert len(changes) > 2
    for change in changes:
        assert recording.at(change.time).enemies[change.ids[0]].state == change.fields["new"]


def test_cones_are_cut_by_the_doors_and_walls_of_their_moment(played):
    path, truth, _ = played
    recording = debug.Recording(path)
    for tick in (30, 200, 70, 500, 170, 20):
        shapes = recording._playback.shapes(
            recording.at(tick * TICK), ["cones"], debug.View(recording.level)
        )
        rims = [each.points for each in shapes if isinstance(each, debug.Line)]
        cones = [each["cone"] for each in truth[tick]["enemies"].values()]
        for cone in cones:
            rim = min(rims, key=lambda points, eye=cone[0]: np.linalg.norm(points[0] - eye))
            ours, real = (shapely.Polygon(each).buffer(0) for each in (rim, cone))
            assert ours.symmetric_difference(real).area < 0.03 * real.area


def test_events_of_frames_too_short_for_a_tick_are_kept(tmp_path):
    world = lurker.World(field())
    player = world.add_target((5, 5), health=99)
    with debug.record(world, tmp_path / "fast.rec"):
        for damage in range(1, 13):
            player.damage(damage)
            world.step(1 / 240)
        player.damage(0.5)
    recording = debug.Recording(tmp_path / "fast.rec")
    assert [each.fields["damage"] for each in recording.events] == [*range(1, 13), 0.5]
    assert recording.at(9).targets[player.id].health == player.health


def test_a_crowd_is_sampled_less_often_but_whole(tmp_path):
    world = lurker.World(field())
    for place in range(600):
        world.spawn("roamer", (5 + place % 30 * 3, 5 + place // 30 * 3))
    with debug.record(world, tmp_path / "crowd.rec"):
        world.run(2.02)
    recording = debug.Recording(tmp_path / "crowd.rec")
    assert recording.at(1.02).tick == 60
    last = recording.at(recording.end).enemies.values()
    assert [each.state for each in last] == [each.state for each in world.enemies]
    assert np.allclose([each.position for each in last], world.positions, atol=0.05)
    assert debug.replay(tmp_path / "crowd.rec").matched


def test_any_name_can_be_recorded(tmp_path):
    world, kind = lurker.World(field()), type("Name", (str,), {})
    with debug.record(world, tmp_path / "names.rec"):
        world.add_target((5, 5), team=kind("{garde é 兵}"))
        enemy = world.spawn("guard", (9, 5), facing=(-1, 0))
        enemy.blackboard["file"], enemy.group = "\udc80", "\udc80"
        world.run(1)
    recording = debug.Recording(tmp_path / "names.rec")
    assert "guard 2 spotted {garde é 兵} 1" in map(str, recording.events)
    assert recording.at(1).enemies[enemy.id].group == "?"


def test_an_empty_world_records(tmp_path):
    world = lurker.World(field())
    with debug.record(world, tmp_path / "empty.rec"):
        world.run(1)
    recording = debug.Recording(tmp_path / "empty.rec")
    assert (recording.at(0.5).enemies, recording.events) == ({}, ())
    assert recording.picture(0.5, size=64).size == (64, 64)
    assert debug.replay(tmp_path / "empty.rec").ticks == 60


def test_a_picture_shows_one_storey(tmp_path):
    world = lurker.World(storeys())
    world.add_target((4, 8, 3))
    world.add_target((8, 8, 0))
    debug.record(world, tmp_path / "3d.rec").close()
    recording = debug.Recording(tmp_path / "3d.rec")
    for storey, shown in ((3, [True, False]), (0, [False, True])):
        view = debug.View(recording.level, storey=storey).fitted((600, 300))
        image = recording.picture(0, size=(600, 300), view=view)
        pixels = [image.getpixel(view.to_pixel(each.position)) for each in world.targets]
        assert [green > 200 for _, green, _ in pixels] == shown


def test_a_recording_of_format_1_can_still_be_viewed():
    recording = debug.Recording(FORMAT_1)
    assert (recording.start, recording.end, recording.complete) == (0, 6, True)
    shut, opened, late = recording.at(0.9), recording.at(2.5), recording.at(5)
    assert (shut.fixtures[DOOR]["open"], opened.fixtures[DOOR]["open"]) == (False, True)
    assert "blocked by the door" in shut.enemies[GUARD].explanations[0]
    assert shut.enemies[GUARD].position == (15, 5)
    assert 0 < recording.at(0.3).enemies[SENTRY].awareness < 1
    guard = opened.enemies[GUARD]
    assert (guard.state, guard.target, guard.known_by) == ("chase", PLAYER, "sight")
    assert (1, "state chase", True) in guard.brain
    assert guard.blackboard["mood"] == "'cross'"
    assert (ROAMER in opened.enemies, CRATE in opened.fixtures) == (True, True)
    assert (ROAMER in late.enemies, CRATE in late.fixtures) == (False, False)
    assert "guard 2 spotted player 1" in map(str, recording.events)
    view = debug.View(recording.level, zoom=20)
    before, after = (recording.picture(t, size=(420, 200), layers=[], view=view) for t in (2, 4))
    assert sum(before.getpixel((210, 40))) + 50 < sum(after.getpixel((210, 40)))


def test_a_file_cut_anywhere_keeps_what_came_before(played, tmp_path):
    path, truth, _ = played
    data, ends = path.read_bytes(), []
    for size in (*range(1, len(data), len(data) // 40), len(data) - 1):
        # After a power cut, the lost part may be zeros.
        (cut := tmp_path / "cut.rec").write_bytes(
            data[:size] + bytes(4096 * (size > 99 and size % 2))
        )
        try:
            recording = debug.Recording(cut)
        except lurker.BadFileError as error:
            ends.append(-1 if "cut short" in str(error) else error)
            continue
        ends.append(recording.end)
        if (moment := recording.at(recording.end)).tick:
            where = truth[moment.tick]["enemies"][GUARD]["position"]
            assert moment.enemies[GUARD].position == pytest.approx(where, abs=0.002)
        if len(ends) % 8 == 0:
            result = debug.replay(cut)
            assert (result.matched, result.ticks) == (True, moment.tick)
            assert not recording.complete
    assert ends == sorted(ends)
    assert (ends[0], ends[-1], len(set(ends)) > 20) == (-1, SECONDS, True)


def test_a_changed_byte_is_refused(played, tmp_path):
    data, draw = played[0].read_bytes(), random.Random(2)
    for at in (*range(60), *draw.sample(range(len(data) - 40), 100)):
        changed = bytearray(data)
        changed[at] ^= 1 << draw.randrange(8)
        (path := tmp_path / "changed.rec").write_bytes(changed)
        with pytest.raises(lurker.BadFileError, match=r"changed\.rec: .*(damaged|not a|newer)"):
            debug.Recording(path)


@pytest.mark.parametrize("tag", [_file.HEADER, _file.LEVEL, _file.TRACE, _file.INDEX])
@pytest.mark.parametrize("content", [None, {"ticks": [0], "poses": 3, "facts": [[0, 1, 2]]}])
def test_a_record_that_makes_no_sense_is_refused(tmp_path, tag, content):
    real, writer = _file.Reader(FORMAT_1), _file.Writer(tmp_path / "odd.rec")
    tags = (_file.HEADER, _file.LEVEL, _file.TRACE, _file.INDEX)
    writer.append((each, content if each == tag else real.read(each)) for each in tags)
    writer.close()
    with pytest.raises(lurker.BadFileError, match=r"odd\.rec: .*damaged"):
        debug.Recording(writer.path).picture(0)


@pytest.mark.parametrize("opener", [debug.Recording, debug.replay])
def test_other_files_are_refused_by_name(tmp_path, opener):
    newer = FORMAT_1.read_bytes().replace(struct.pack("<I", 1), struct.pack("<I", 3), 1)
    lurker.World(field()).save(tmp_path / "save")
    for content, words in (
        (newer, "format version 3, which is newer.*Upgrade"),
        (b"", "is empty"),
        ((tmp_path / "save").read_bytes(), "not a Lurker recording"),
    ):
        (tmp_path / "file").write_bytes(content)
        with pytest.raises(lurker.BadFileError, match=words):
            opener(tmp_path / "file")
    with pytest.raises(lurker.BadFileError, match="no such file"):
        opener(tmp_path / "absent")


def test_bad_calls_are_refused_and_change_nothing(tmp_path):
    world = lurker.World(field())
    with pytest.raises(lurker.BadValueError, match="must be a World"):
        debug.record("game.rec", world)
    with pytest.raises(lurker.BadFileError, match="does not exist"):
        debug.record(world, tmp_path / "absent" / "game.rec")
    with pytest.raises(lurker.BadFileError, match="cannot be written"):
        debug.record(world, tmp_path)
    with debug.record(world, tmp_path / "first.rec") as recorder:
        with pytest.raises(lurker.BadValueError, match="already being recorded"):
            debug.record(world, tmp_path / "second.rec")
        assert not recorder.closed
    recorder.close()
    assert [each.name for each in tmp_path.iterdir()] == ["first.rec"]
    with pytest.raises(lurker.BadValueError, match="Did you mean 'cones'"):
        debug.Recording(recorder.path).picture(0, layers=["cone"])


def test_a_full_disk_stops_the_recording_and_not_the_game(tmp_path):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError(28, "No space left on device")

    world = lurker.World(field())
    enemy = world.spawn("roamer", (50, 50))
    recorder = debug.record(world, tmp_path / "full.rec")
    world.run(1)
    recorder._session._writer.close()
    recorder._session._writer._stream = Full()
    with pytest.warns(lurker.LurkerWarning, match="No space left.*recording stops"):
        world.run(2)
    enemy.stun(1)
    assert (recorder.closed, world.time, debug.Recording(recorder.path).end) == (True, 3, 1)


def test_light_awareness_and_belief_are_drawn_as_they_were_live(tmp_path):
    world = lurker.World(divided(), seed=2)
    player = world.add_target((16, 12))
    world.add_light((14, 10), 6)
    world.add_light(player, 8, direction=(0, 1))
    hunter = world.spawn("stalker", (10, 12), facing=(1, 0))
    layers, live = ("light", "awareness", "belief"), {}
    with debug.record(world, tmp_path / "stealth.rec"):
        for half in range(1, 15):
            if half == 7:
                player.warp((35, 3))
            world.run(0.5)
            live[half / 2] = debug.picture(world, size=400, layers=("level", *layers))
    assert hunter.belief is not None
    recording = debug.Recording(tmp_path / "stealth.rec")
    for time in (0.5, 2, 5, 7):
        ours, bare = (
            np.array(recording.picture(time, size=400, layers=n), int) for n in (layers, ())
        )
        assert np.abs(ours - live[time]).sum() < 0.25 * np.abs(bare - live[time]).sum()
    assert debug.replay(recording.path).matched
