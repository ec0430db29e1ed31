"""The game's own notes, and what a recording keeps of brains."""

import numpy as np
import pytest
from recorded_game import FORMAT_1, GUARD
from stages import TICK, field

import lurker
from lurker import debug
from lurker.brains import RUNNING, action
from lurker.debug._recording._playback import Playback

PINK = (255, 0, 200, 255)


def test_a_note_is_on_the_timeline_and_the_map_and_stays_text(tmp_path):
    def mutter(enemy):
        debug.note(enemy, "thinking")
        return RUNNING

    brains = {"mutter": action(mutter)}
    world, words = lurker.World(field(), brains=brains), "{body} %s <b>é 兵</b>\n$(x)"
    player = world.add_target((5, 5))
    with debug.record(world, tmp_path / "game.rec"):
        world.run(1)
        shapes = [
            debug.Dot((50, 50), PINK, size=20),
            debug.Line(np.array([(1, 1), (2, 2)]), (1, 2, 3), closed=True),
            debug.Fan([(1, 1), (2, 2), (1, 2)], PINK),
            debug.Label((9, 9), "here", PINK),
        ]
        debug.note(player, words, iter(shapes))
        world.run(3)
        debug.note(world, "wave 2")
        world.spawn("guard", (90, 90), brain="mutter")
        world.run(TICK)
    recording = debug.Recording(tmp_path / "game.rec")
    first, *rest = (each for each in recording.events if each.kind == "Note")
    assert (first.text, first.ids, first.time) == (f"player 1: {words}", (1,), 61 * TICK)
    assert [type(each) for each in first.fields["shapes"]] == [type(each) for each in shapes]
    assert [each.text for each in rest] == ["wave 2", "guard 2: thinking"]
    view = debug.View(recording.level, zoom=2)
    pictures = (recording.picture(time, size=200, view=view) for time in (0.9, 1.5, 3.5))
    assert [each.getpixel((100, 100)) == PINK[:3] for each in pictures] == [False, True, False]
    assert debug.replay(recording.path, brains=brains).matched


def test_with_nobody_recording_a_note_does_not_look_at_its_shapes():
    player, shapes = lurker.World(field()).add_target((5, 5)), iter([1, 2])
    debug.note(player, "unheard", shapes)
    assert list(shapes) == [1, 2]
    with pytest.raises(lurker.BadValueError, match="about a body"):
        debug.note("player", "swapped")


@pytest.mark.parametrize(
    ("shape", "words"),
    [
        ((1, 2), "Line, Fan, Dot or Label"),
        (debug.Dot((1, 2, 3), PINK), "2 finite numbers"),
        (debug.Line([(0, 0), (1, np.nan)], PINK), "2 finite numbers"),
        (debug.Dot((1, 2), "red"), "A colour"),
        (debug.Dot((1, 2), (300, 0, 0, 0)), "A colour"),
    ],
)
def test_a_bad_shape_is_refused_and_the_recording_is_whole(tmp_path, shape, words):
    world = lurker.World(field())
    with debug.record(world, tmp_path / "a.rec"), pytest.raises(lurker.BadValueError, match=words):
        debug.note(world, "bad", [shape])
    assert debug.Recording(tmp_path / "a.rec").events == ()


def test_results_transitions_and_blackboards_are_kept(tmp_path):
    world = lurker.World(field())
    player = world.add_target((90, 90))
    guard, tree = world.spawn("guard", (5, 5)), world.spawn("guard_tree", (5, 7))
    guard.blackboard["ammo"] = 3
    with debug.record(world, tmp_path / "game.rec"):
        world.run(1)
        guard.blackboard["ammo"] = 2
        guard.face((20, 5))
        guard.stop()
        player.warp((10, 6))
        world.noise((10, 6), 20)
        changes = [each for each in world.run(12) if isinstance(each, lurker.StateChanged)]
    playback = Playback(tmp_path / "game.rec")
    began = next(it.time for it in changes if (it.enemy, it.new) == (guard, "chase"))
    thinking = playback.thinking(playback.at(began + 2 * TICK), guard.id)
    firing = thinking.firings[-1]
    assert thinking.graph.nodes[firing.target].name == "chase"
    assert (firing.time, "sees_target" in firing.why) == (pytest.approx(began, abs=0.02), True)
    assert thinking.results[firing.source].outcome == "halted"
    assert thinking.written["ammo"] == (pytest.approx(1, abs=0.11), "3")
    # Long after, it is known from the facts that are restated.
    assert firing in playback.thinking(playback.at(13), guard.id).firings
    early = playback.thinking(playback.at(0.5), tree.id)
    answers = {early.graph.nodes[n].name: each.outcome for n, each in early.results.items()}
    assert (answers["sees_target"], "chase" in answers) == ("failure", False)


def test_a_recording_of_format_1_gets_its_graph_from_the_outline(tmp_path):
    world = lurker.World(field())
    world.spawn("guard", (5, 5))
    debug.record(world, tmp_path / "new.rec").close()
    old, (new,) = Playback(FORMAT_1), Playback(tmp_path / "new.rec").graphs.values()

    def arrows(graph):
        named = [each for each in graph.edges if each.kind == "transition"]
        return {(graph.nodes[e.source].label, graph.nodes[e.target].label, e.label) for e in named}

    found = arrows(old.thinking(old.at(2.5), GUARD).graph)
    assert len(found) > 10
    assert found <= arrows(new)


def test_the_first_think_of_a_newcomer_is_traced(tmp_path):
    world = lurker.World(field())
    with debug.record(world, tmp_path / "game.rec"):
        guard = world.spawn("guard", (5, 5), route=[(5, 5), (9, 5)])
        world.run(0.1)
    playback = Playback(tmp_path / "game.rec")
    graph, _, _, (firing,), *_ = playback.thinking(playback.at(0.1), guard.id)
    assert (graph.nodes[firing.source].name, firing.why) == ("return", "return succeeded")


def test_a_fact_that_a_snapshot_stops_giving_is_gone_from_then_on(tmp_path):
    world = lurker.World(field())
    world.add_link((10, 5), (14, 5), arc=1)
    world.add_obstacle([(11, -1), (13, -1), (13, 101), (11, 101)])
    enemy = world.spawn(lurker.Profile(), (9, 5))
    with debug.record(world, tmp_path / "game.rec"):
        enemy.go_to((16, 5))
        events = world.run(5)
    began, ended = (it.time for it in events if type(it).__name__.startswith("Link"))
    playback = Playback(tmp_path / "game.rec")
    times = (began - 0.1, (began + ended) / 2, ended + 0.05, 5)
    arcs = [playback.shapes(playback.at(it), ["arcs"], debug.View(world.level)) for it in times]
    assert list(map(bool, arcs)) == [False, True, False, False]
