"""``lurker view``: its window, driven by events, and its pictures."""

import numpy as np
import pytest
from PIL import Image
from recorded_game import FORMAT_1, GUARD, PLAYER, ROAMER
from stages import storeys
from support import cli, python
from viewer_user import SIZE, User, field_of, pygame

import lurker
from lurker import debug
from lurker.apps._cli import main

TRACK_LEFT, TRACK_RIGHT, RULER, SIGHT_LANE = 178, 1264, 702, 722


@pytest.fixture
def display():
    pygame.display.init()
    yield
    pygame.quit()


@pytest.fixture
def user(display):
    return User(FORMAT_1)


def x_of(time):
    return round(TRACK_LEFT + (TRACK_RIGHT - TRACK_LEFT) * time / 6)


def test_playing_pausing_and_stepping_go_both_ways(user):
    viewer = user.viewer
    user.presses("space", "]")
    user.does(seconds=1.0)
    user.presses("space")
    user.does(seconds=1.0)
    assert viewer.moment.tick == 120
    user.presses("right", "right", "left")
    assert viewer.moment.tick == 121
    user.presses("left", mod=pygame.KMOD_SHIFT)
    assert viewer.moment.tick == 61
    user.presses("end", "r")
    user.does(seconds=0.5)
    assert viewer.moment.tick == 300
    user.does(seconds=9)
    assert (viewer.moment.tick, viewer.playing) == (0, False)
    user.presses("q")
    assert not user.window.open


def test_the_timeline_scrubs_zooms_and_leads_to_events(user):
    viewer = user.viewer
    user.drags((x_of(1), RULER), (x_of(5), RULER), (x_of(3), 300))
    assert viewer.time == pytest.approx(3, abs=0.01)
    spotted = next(each for each in viewer.recording.events if each.text.startswith("guard 2 spot"))
    assert user.screen.get_at((x_of(spotted.time), SIGHT_LANE))[:3] == (255, 72, 72)
    user.clicks((x_of(spotted.time) + 2, SIGHT_LANE))
    assert viewer.time == spotted.time
    user.scrolls((x_of(3), RULER), 1)
    user.clicks((TRACK_LEFT, RULER))
    assert viewer.time == pytest.approx(1, abs=0.01)

    viewer.choose(GUARD)
    times = sorted({each.time for each in viewer.recording.events if GUARD in each.ids})
    user.presses("home")
    for key, stops in (("down", times[1:]), ("up", times[-2::-1])):
        for time in stops:
            user.presses(key)
            assert viewer.time == time


def test_clicking_an_enemy_lights_its_running_branch(user):
    viewer, red = user.viewer, debug.state_colour("chase")[:3]

    def lit_rows():
        return sum(user.screen.get_at((957, y))[:3] == red for y in range(690)) / 17

    viewer.seek(2.5)
    user.does()
    assert lit_rows() == 0
    user.clicks(user.pixel_of(guard := viewer.moment.enemies[GUARD]))
    assert viewer.chosen == GUARD
    assert lit_rows() == sum(running for *_, running in guard.brain) == 3
    user.presses("b")
    assert lit_rows() == 3
    user.clicks(user.pixel_of(viewer.moment.targets[PLAYER]))
    assert viewer.chosen == PLAYER
    user.presses("tab", mod=pygame.KMOD_SHIFT)
    user.presses("end")
    assert (viewer.chosen, viewer.body) == (ROAMER, None)
    user.clicks((5, 5))
    assert viewer.chosen is None


def test_panning_zooming_and_following(user):
    viewer, guard = user.viewer, user.viewer.moment.enemies[GUARD]
    x, y = fitted = user.pixel_of(guard)
    user.drags((x, y), (x - 50, y), (x - 80, y + 30))
    assert (user.pixel_of(guard), viewer.chosen) == ((x - 80, y + 30), None)
    zoom = viewer.view.zoom
    user.scrolls(user.pixel_of(guard), 2)
    assert viewer.view.zoom > 1.5 * zoom
    assert user.pixel_of(guard) == pytest.approx((x - 80, y + 30), abs=1)
    user.presses("tab", "f", "end")
    assert user.pixel_of(viewer.body) == field_of(SIZE).center
    user.presses("m", "6")
    assert (user.pixel_of(guard), viewer.layers) == (fitted, {"bodies", "cones"})


def test_only_bodies_on_the_storey_can_be_clicked(display, tmp_path):
    world = lurker.World(storeys())
    below, above = (world.spawn("guard", (5, 8, height)) for height in (0, 3))
    debug.record(world, tmp_path / "3d.rec").close()
    user = User(tmp_path / "3d.rec")
    user.clicks(user.pixel_of(below))
    assert user.viewer.chosen == below.id
    user.presses("page up", "page up")
    user.clicks(user.pixel_of(below))
    assert user.viewer.chosen == above.id
    user.presses("tab")
    assert user.viewer.view.storey == pytest.approx(0, abs=0.1)


def test_a_tiny_window_still_draws(user):
    for size in ((300, 90), (900, 500)):
        user.window._screen = pygame.display.set_mode(size)
        user.presses("tab")
        assert user.viewer.size == field_of(size).size


def test_pictures_need_no_pygame_and_no_simulation(tmp_path):
    script = f"""
import sys
sys.modules["pygame"] = sys.modules["lurker.enemies"] = None
from lurker.simulation.api._world import World
World.__init__ = None
from lurker.apps._cli import main
main(["view", {str(FORMAT_1)!r}, *"--image a.gif --at 1 --seconds 0.8 --enemy 2".split()])
"""
    done = python("-c", script, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "a.gif") as film:
        assert (film.size, film.n_frames, film.info["duration"]) == ((1024, 640), 10, 80)
        first = np.array(film.convert("RGB"))
        film.seek(9)
        assert (np.array(film.convert("RGB")) != first).any(axis=2)[:500, :680].mean() > 0.02


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(["view", str(FORMAT_1), *map(str, arguments)])
    return ended.value.code


def test_a_still_can_follow_a_body(tmp_path):
    flags = ("--at", 2.5, "--enemy", GUARD, "--span", 8, "--size", "480x320", "--layers", "bodies")
    assert run("--image", tmp_path / "a.png", "--bare", *flags) == 0
    with Image.open(tmp_path / "a.png") as still:
        red, green, _ = still.getpixel((240, 150))
        assert (still.size, red > 2 * green) == ((480, 320), True)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--at", 7], "runs from 0.00 to 6.00 s"),
        (["--enemy", 99], "guard 2, sentry 3"),
        (["--span", 9], "--enemy ID"),
        (["--storey", 3], "this one is 2D"),
        (["--size", "big"], "like 1024x640"),
        (["--layers", "cone,paths"], "Did you mean 'cones'"),
        (["--speed", 0.001], "too many"),
        (["--image", "a.mp4"], "must end in"),
        (["--image", "absent/a.png"], "does not exist"),
    ],
)
def test_bad_options_are_refused(tmp_path, monkeypatch, capsys, flags, words):
    monkeypatch.chdir(tmp_path)
    assert run("--image", "a.gif", *flags) == 1
    assert words in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_with_no_display_it_suggests_a_picture(capsys):
    assert run() == 1
    assert "--image FILE" in capsys.readouterr().err


def test_the_demo_records(tmp_path):
    done = cli("demo", "--headless", "--seconds", 3, "--record", "demo.rec", cwd=tmp_path)
    assert "lurker view demo.rec" in done.stdout
    result = debug.replay(tmp_path / "demo.rec")
    assert (result.matched, result.ticks, result.fingerprints) == (True, 180, 1)
