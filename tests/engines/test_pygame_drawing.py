import numpy as np
import pytest
from support import python

import lurker
from lurker import debug

pygame = pytest.importorskip("pygame")
engine = pytest.importorskip("lurker.engines.pygame")

ROWS = ["." * 30] * 4 + ["........##" + "." * 20] * 3 + ["." * 30] * 13


@pytest.fixture
def world():
    world = lurker.World(lurker.Level.from_grid(ROWS, cell=32))
    world.spawn("guard", at=(112, 176), facing=(1, 0))
    return world


@pytest.mark.parametrize(("offset", "zoom"), [((0, 0), 1), (pygame.Vector2(40, -30), 1.5)])
def test_the_cone_tints_the_frame_and_stops_at_the_wall(world, offset, zoom):
    screen = pygame.Surface((640, 480))
    screen.fill((100, 0, 0))
    engine.draw(screen, world, layers=["cones"], offset=offset, zoom=zoom)

    def at(*point):
        return screen.get_at(pygame.Vector2(point) * zoom - offset)[:3]

    red, _, blue = at(200, 176)
    assert red > 100 > blue > 0
    assert at(350, 176) == at(60, 176) == (100, 0, 0)


def test_the_level_is_drawn_as_in_a_picture_with_no_seams(world):
    screen = pygame.Surface((700, 500))
    view = engine.draw(screen, world, layers="level", offset=(-30, -130), zoom=1.25)
    drawn = pygame.surfarray.array3d(screen).swapaxes(0, 1).astype(int)
    expected = np.array(debug.picture(world, layers="level", size=(700, 500), view=view))
    assert np.abs(drawn - expected).max() <= 2


def test_shapes_far_larger_than_the_surface(world):
    screen = pygame.Surface((100, 100))
    shapes = [
        debug.Fan([(-1e9, -1e9), (1e9, -1e9), (0, 1e9)], (0, 0, 200, 255)),
        debug.Line([(-1e9, 50), (1e9, 50)], (200, 0, 0, 255), width=5),
        debug.Dot((1e11, 0), (0, 200, 0, 255)),
    ]
    engine.draw_shapes(screen, shapes, debug.View(world.level))
    assert (screen.get_at((9, 9))[:3], screen.get_at((9, 50))[:3]) == ((0, 0, 200), (200, 0, 0))


def test_any_text_is_drawn_even_after_pygame_has_quit(world):
    for text in ("one", "two\0\nlines é"):
        screen = pygame.Surface((100, 100))
        label = debug.Label((50, 50), text, (255, 255, 255, 255))
        engine.draw_shapes(screen, [label], debug.View(world.level))
        assert pygame.surfarray.array3d(screen)[:, :50].max() > 200
        pygame.quit()


def test_swapped_arguments_are_named(world):
    with pytest.raises(lurker.LurkerError, match=r"draw\(screen, world\)"):
        engine.draw(world, pygame.Surface((9, 9)))


def test_without_pygame_the_message_gives_the_command():
    result = python("-c", "import sys; sys.modules['pygame'] = None; import lurker.engines.pygame")
    assert "pip install pygame-ce" in result.stderr
