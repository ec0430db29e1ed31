import numpy as np
import pytest
from drawing_checks import DIRECTIONS

import lurker

pygame = pytest.importorskip("pygame")
engine = pytest.importorskip("lurker.engines.pygame")


def test_the_floor_is_what_no_rect_covers():
    random = np.random.default_rng(0)
    rects = [
        pygame.Rect(*random.integers(0, 350, 2), *random.integers(0, 90, 2)) for _ in range(20)
    ]
    sprite = pygame.sprite.Sprite()
    sprite.rect = rects[0]
    given = [sprite, pygame.FRect(rects[1]), tuple(rects[2]), (rects[3].topleft, rects[3].size)]
    level = engine.level_from_rects(
        [*given, *rects[4:], (5, 5, 0, 40)], bounds=pygame.Rect(0, 0, 400, 300), units_per_metre=30
    )
    floor = level.navmesh(radius=0)
    assert level.bounds == ((0, 0), (400, 300))
    for x, y in random.integers(0, 300, (500, 2)).tolist():
        assert floor.contains((x + 0.5, y + 0.5)) == (not any(r.collidepoint(x, y) for r in rects))


def test_groups_cover_and_barriers():
    wall = pygame.sprite.Sprite()
    wall.rect = pygame.Rect(-100, 0, 20, 300)
    level = engine.level_from_rects(
        pygame.sprite.Group(wall),
        cover=[(0, 0, 50, 100)],
        barriers=[(0, 200, 200, 100)],
        units_per_metre=32,
    )
    assert level.bounds == ((-100, 0), (200, 300))
    assert [level.line_of_sight((-50, y), (150, y)) for y in (50, 250)] == [False, True]
    assert [level.navmesh().contains((25, y)) for y in (50, 250)] == [True, False]


@pytest.mark.parametrize(
    ("walls", "words"),
    [
        ([], "bounds="),
        ([(0, 0, 9, 9)], "bounds="),
        (None, "list of rects"),
        ([(0, 0, 9, 9), (1, 2, 3)], r"walls\[1\]"),
        (pygame.Rect(0, 0, 9, 9), r"walls\[0\]"),
        ([(0, 0, 9, float("nan"))], "finite"),
    ],
)
def test_mistakes_are_named(walls, words):
    with pytest.raises(lurker.BadValueError, match=words):
        engine.level_from_rects(walls, units_per_metre=32)


@pytest.mark.parametrize("facing", DIRECTIONS)
def test_heading_turns_art_that_points_right(facing):
    art = pygame.Surface((101, 101), pygame.SRCALPHA)
    pygame.draw.circle(art, "white", (90, 50), 4)
    turned = pygame.transform.rotate(art, engine.heading(facing))
    nose = pygame.Vector2(turned.get_bounding_rect().center) - turned.get_rect().center
    assert tuple(nose / 40) == pytest.approx(facing, abs=0.05)


@pytest.mark.parametrize("facing", [90, "up", (1,), (0, float("nan"))])
def test_heading_needs_a_vector(facing):
    with pytest.raises(lurker.BadValueError, match="facing"):
        engine.heading(facing)


def test_a_rect_makes_a_door_and_a_replay_has_it_too(tmp_path):
    world = lurker.World(engine.level_from_rects([], bounds=(0, 0, 400, 400), units_per_metre=40))
    with lurker.debug.record(world, tmp_path / "game.rec"):
        door = world.add_door(pygame.Rect(100, 50, 20, 80))
        world.run(0.1)
    assert door.outline == ((100, 50), (120, 50), (120, 130), (100, 130))
    assert lurker.debug.replay(tmp_path / "game.rec").world.doors[0].outline == door.outline
