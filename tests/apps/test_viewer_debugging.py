"""The viewer as a debugger: following a game, graphs, searching, and the view from the side."""

import itertools

import numpy as np
import pytest
from recorded_game import FORMAT_1, GUARD
from stages import TICK, field, storeys
from viewer_user import User, pygame

import lurker
from lurker import debug
from lurker.apps._cli import main
from lurker.apps._viewer._graph_layout import Layout
from lurker.apps._viewer._ink import ACCENT
from lurker.brains import state, wait
from lurker.debug._view import Elevation, storey_for
from lurker.simulation.core._brain_table import presets


@pytest.fixture(autouse=True)
def display():
    pygame.display.init()
    yield
    pygame.quit()


def types(user, text):
    user.does(*((pygame.TEXTINPUT, {"text": letter}) for letter in text))


def test_following_keeps_up_scrubs_back_returns_and_goes_on_to_a_new_game(tmp_path):
    world, path = lurker.World(field()), tmp_path / "game.rec"
    player = world.add_target((5, 5))
    recorder = debug.record(world, path)
    user = User(path, watching=True)
    viewer = user.viewer

    def lags(seconds):
        for _ in range(seconds * 4):
            world.step(0.25)
            user.does(seconds=0.25)
            yield world.time - viewer.time

    user.presses("l")
    assert max(lags(2)) < 1
    user.presses("home")
    debug.note(player, "meanwhile")
    assert (list(lags(2))[-1], str(viewer.events[-1])) == (4, "player 1: meanwhile")
    user.presses("l")
    assert max(lags(1)) < 1
    recorder.close()
    world = lurker.World(storeys())
    with debug.record(world, path):
        assert max(lags(2)) < 1
    assert (viewer.recording.level.up, viewer.time > 1, list(viewer.events)) == ("z", True, [])


def test_a_file_is_followed_however_its_writes_are_split(tmp_path):
    data, path = FORMAT_1.read_bytes(), tmp_path / "game.rec"
    path.write_bytes(data[: len(data) // 2])
    recording = User(path).viewer.recording
    with path.open("ab", buffering=0) as stream:
        for at in range(len(data) // 2, len(data), 7):
            stream.write(data[at : at + 7])
            assert recording.read_on()
    assert list(map(str, recording.events)) == list(map(str, debug.Recording(FORMAT_1).events))
    assert (recording.end, recording.complete) == (6, True)


def test_a_breakpoint_first_writes_all_that_led_to_it(tmp_path):
    world, seen = lurker.World(field()), []
    guard = world.spawn("guard", (5, 5))
    with debug.record(world, path := tmp_path / "game.rec"):
        guard.break_at("chase", lambda _: seen.append(world.time - debug.Recording(path).end))
        world.run(0.2)
        world.add_target((9, 5))
        world.run(1)
    assert seen[0] <= TICK
    assert debug.replay(path).matched


@pytest.mark.parametrize("name", presets())
def test_no_boxes_of_a_graph_overlap_and_every_edge_is_drawn(name):
    graph = presets()[name].graph()
    layout = Layout(graph)
    boxes = [*layout.boxes.values(), *layout.wildcards.values()]
    assert sorted(layout.boxes) == list(range(len(graph.nodes)))
    for a, b in itertools.combinations(boxes, 2):
        apart = max(a.x - b.x - b.width, b.x - a.x - a.width)
        assert max(apart, a.y - b.y - b.height, b.y - a.y - a.height) > 0
    drawn = {edge for box in boxes for each in box.exits for edge in each.edges}
    assert drawn == {edge for edge in graph.edges if edge.kind in ("transition", "gives")}


@pytest.fixture
def chased(tmp_path):
    world = lurker.World(field())
    player = world.add_target((90, 90))
    world.spawn("guard", (5, 5), route=[(5, 5), (40, 5)])
    world.spawn("guard_tree", (5, 7), route=[(5, 7), (40, 7)])
    with debug.record(world, tmp_path / "game.rec"):
        world.run(3)
        player.warp((14, 6))
        world.run(5)
    return User(tmp_path / "game.rec")


def test_the_graph_marks_the_transition_that_fired_and_a_click_searches(chased):
    viewer, graph = chased.viewer, chased.window._graph
    viewer.search("chase")
    viewer.jump(onwards=True)
    viewer.search("")
    viewer.seek(viewer.time + 0.3)
    chased.presses("g")
    pixels = pygame.surfarray.array3d(chased.screen)[:940, :690]
    lit = np.argwhere((pixels == ACCENT).all(axis=2))
    tips = {graph.tip_at(x + 30, y) for x, y in lit[::5].tolist()}
    assert any("to chase when sees_target · fired" in tip for tip in tips)
    spot = next(it for it in lit.tolist() if graph.tip_at(it[0] + 30, it[1]).startswith("state ch"))
    chased.clicks((spot[0] + 30, spot[1]))
    assert (viewer.query, len(viewer.events)) == ("state chase", 1)


def test_searching_finds_states_events_and_nodes(chased):
    viewer = chased.viewer
    types(chased, "/Chasq")
    chased.presses("backspace", "q")
    types(chased, "e")
    chased.presses("return")
    assert chased.window.open
    assert "chase" in [each.state for each in viewer.moment.enemies.values()]
    assert all(each.fields["new"] == "chase" for each in viewer.events)
    types(chased, "/spotted guard_tree")
    assert list(map(str, viewer.events)) == ["guard_tree 3 spotted player 1"]
    chased.presses("escape")
    types(chased, "/sees_target")
    assert [each.text.split()[2] for each in viewer.events][:2] == ["failed", "passed"]
    assert viewer.events[1].time == pytest.approx(3.1, abs=0.2)


def test_a_search_finds_a_new_brains_nodes_when_it_starts_and_only_then(tmp_path):
    brains = {name: state(name, wait(99)) for name in ("first", "second")}
    world = lurker.World(field(), brains=brains)
    enemy = world.spawn(lurker.Profile(brain="first"), (5, 5))
    with debug.record(world, tmp_path / "swap.rec"):
        world.run(2)
        enemy.profile = enemy.profile.replace(brain="second")
        world.run(12)
    viewer = User(tmp_path / "swap.rec").viewer
    viewer.search("wait")
    assert [each.time for each in viewer.events] == pytest.approx([0, 2], abs=0.05)


def test_an_old_recording_has_graphs_and_searches(tmp_path, capsys):
    flags = ("--image", tmp_path / "a.png", "--enemy", GUARD, "--graph", "--find", "chase")
    with pytest.raises(SystemExit, match="0"):
        main(["view", str(FORMAT_1), *map(str, flags)])
    time = float(capsys.readouterr().out.split()[-2])
    assert debug.Recording(FORMAT_1).at(time + 0.01).enemies[GUARD].state == "chase"


def test_from_the_side_every_storey_shows_and_can_be_clicked(tmp_path):
    world = lurker.World(storeys())
    below, above = (world.spawn("guard", (5, 8, height)) for height in (0, 3))
    debug.record(world, tmp_path / "3d.rec").close()
    user = User(tmp_path / "3d.rec")
    for _ in range(2):
        user.presses("v")
        view = user.viewer.view
        assert view.to_point(view.to_pixel(above.position)) == pytest.approx(
            above.position, abs=0.5
        )
        for enemy in (below, above):
            user.clicks(tuple(map(round, view.to_pixel(np.add(enemy.position, (0, 0, 1))))))
            assert user.viewer.chosen == enemy.id
    user.presses("v")
    assert not isinstance(user.viewer.view, Elevation)


def test_a_storey_is_never_above_the_floor_of_its_body():
    level = storeys()
    for present in (None, 0.6, 3.0):
        for height in (0, 0.8, 2.0):
            assert storey_for(level, (5, 8, height), present) == pytest.approx(0, abs=0.01)
    assert storey_for(level, (5, 8, 3), 2.5) == 2.5
    shown = debug.View(level, storey=3).shows([(5, 8, 9), (5, 8, 3), (5, 8, 0)])
    assert shown.tolist() == [True, True, False]


def test_cones_are_short_in_the_dark_and_lie_at_the_feet():
    world = lurker.World(storeys())
    sight = {"range": 4, "dark_range": 1}
    guard = world.spawn(lurker.Profile.preset("guard").replace(sight=sight), (5, 8, 3))
    for ambient, reach in ((1, 4), (0.5, 2.5), (0, 1)):
        world.ambient_light = ambient
        points = np.asarray(debug.shapes(world, layers=["cones"])[0].points) - guard.position
        assert np.hypot(*points.T[:2]).max() == pytest.approx(reach, abs=0.01)
        assert np.abs(points[:, 2]).max() < 0.2


def test_a_fliers_cone_lies_on_the_ground_and_not_across_the_sky():
    world = lurker.World(lurker.Level.from_voxels(np.zeros((20, 20, 8), bool)))
    assert world.spawn("drone", (10, 10, 3)).position[2] == pytest.approx(3)
    points = np.asarray(debug.shapes(world, layers=["cones"])[0].points)
    assert np.abs(points[:, 2]).max() < 0.2


def test_a_directors_intensity_is_drawn_on_the_timeline(tmp_path):
    world = lurker.World(field())
    player = world.add_target((50, 50), health=100)
    with debug.record(world, tmp_path / "game.rec"):
        director = world.add_director("zombie", rate=0.01)
        world.run(2)
        player.damage(50, by=world.spawn("guard", (90, 90)))
        world.run(2)
    user = User(tmp_path / "game.rec")
    user.viewer.layers = {"director"}
    user.viewer.seek(1)
    assert user.viewer.shapes()[-1].text == "build_up 0%, pressure 1, 0/30 alive"
    pixels = pygame.surfarray.array3d(user.screen)[:, 716:767]
    early, late = (np.argmax((pixels[x] == (255, 150, 90)).all(axis=1)) for x in (400, 1255))
    assert director.intensity > 0.1
    assert (early - late) / 50 == pytest.approx(director.intensity, abs=0.05)
