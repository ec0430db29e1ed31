"""What each engine's drawing is held to."""

import numpy as np

import lurker
from lurker import debug
from lurker.levels._level import geometry_of

ROWS = ["." * 20] * 4 + ["........##" + "." * 10] * 3 + ["." * 20] * 4
DIRECTIONS = [(np.cos(turn), np.sin(turn)) for turn in np.radians([0, 30, 90, 135, 180, 250])]
LIT, SHADED, BEHIND = (6, 5.5), (11.5, 5.5), (1, 5.5)
SHAPES = [
    debug.Fan([(2, 2), (6, 2), (6, 4), (2, 4)], (0, 0, 255, 255)),
    debug.Line([(8, 2), (12, 2), (12, 6)], (255, 0, 0, 255), width=7, closed=True),
    debug.Dot((15, 3), (0, 255, 0, 255), size=11),
    debug.Label((5, 7), "two\0\nlines é", (255, 255, 0, 255)),
    debug.Line([], (255, 0, 0, 255)),
    debug.Fan([(1, 1)], (255, 0, 0, 255)),
]


def guarded():
    """A guard who looks at a wall."""
    world = lurker.World(lurker.Level.from_grid(ROWS))
    world.spawn("guard", at=(3.5, 5.5), facing=(1, 0))
    return world


def check_cone(colour_at):
    """The cone tints a black frame, and stops at the wall."""
    red, _, blue = colour_at(LIT)
    assert 0 < red < blue < 100
    assert colour_at(SHADED) == colour_at(BEHIND) == (0, 0, 0)


def check_shapes(colour_at):
    """``SHAPES`` are on a black frame."""
    assert colour_at((3, 3.5)) == colour_at((5.5, 2.5)) == (0, 0, 255)
    assert colour_at((10, 2)) == colour_at((10, 4)) == (255, 0, 0)
    assert colour_at((15, 3)) == (0, 255, 0)
    assert colour_at((11, 3)) == colour_at((16, 3)) == (0, 0, 0)
    above = [colour_at((x, y)) for x in np.arange(4, 6, 0.05) for y in np.arange(7, 9, 0.05)]
    assert any(red > 150 and green > 150 and blue < 50 for red, green, blue in above)


def volume(level):
    """What a 3D level's triangles enclose: negative if they face inwards."""
    a, b, c = geometry_of(level).shape.vertices[geometry_of(level).shape.triangles.T]
    return (np.cross(a, b) * c).sum() / 6


def panda_screen(base, place):
    """Draw a frame. Returns the colour at a point, as Panda3D's own lens projects it."""
    from panda3d.core import PNMImage, Point2, Point3

    for _ in range(2):
        base.graphicsEngine.render_frame()
    image = PNMImage()
    base.win.get_screenshot(image)

    def colour_at(point):
        seen, film = base.cam.get_relative_point(base.render, Point3(*place(*point))), Point2()
        assert base.cam.node().get_lens().project(seen, film)
        x, y = (film.x + 1) / 2 * image.get_x_size(), (1 - film.y) / 2 * image.get_y_size()
        return tuple(image.get_pixel(int(x), int(y)))[:3]

    return colour_at
