import functools
import math

import pytest
from stages import storeys
from sync_checks import check_sync, flat_world

import lurker

pygame = pytest.importorskip("pygame")
engine = pytest.importorskip("lurker.engines.pygame")


def arrow(colour="red"):
    """Clear, but for a dot to the right of its middle."""
    image = pygame.Surface((301, 301), pygame.SRCALPHA)
    pygame.draw.rect(image, colour, (286, 146, 9, 9))
    return image


def pose(sprite):
    dot = sprite.image.get_bounding_rect(128)
    x, y = (dot.left + dot.right, dot.top + dot.bottom)
    width, height = sprite.image.get_size()
    return (*sprite.rect.center, math.degrees(math.atan2(height - y, x - width)))


def test_sync():
    def make():
        sprite = pygame.sprite.Sprite()
        sprite.image, sprite.rect = arrow(), pygame.FRect(0, 0, 301, 301)
        return sprite

    group = pygame.sprite.Group()
    check_sync(functools.partial(engine.sync, group), make, pose, group.has, engine.heading)


def test_an_image_will_do_and_each_new_one_is_turned_once():
    world, group, images = flat_world(), pygame.sprite.Group(), [arrow(), arrow("blue")]
    enemy = world.spawn(lurker.Profile(), (5, 6), facing=(0, 1))
    for image in (*images, images[1], images[0]):
        (sprite,) = engine.sync(
            group,
            world,
            lambda enemy: images[0],
            animate=lambda sprite, enemy, image=image: setattr(sprite, "image", image),
            offset=(100, 50),
            zoom=32,
        ).values()
        assert pose(sprite) == pytest.approx((60, 142, engine.heading(enemy.facing)), abs=0.6)
        dot = sprite.image.get_bounding_rect(128).center
        assert sprite.image.get_at(dot) == image.get_at((290, 150))


def test_in_a_side_view_a_sprite_stands_upright_on_its_feet():
    level = engine.level_from_rects(
        [(0, 200, 400, 20)], bounds=(0, 0, 400, 220), units_per_metre=32, side_view=True
    )
    world, image = lurker.World(level), arrow()
    enemy = world.spawn(lurker.Profile(), (100, 200), facing=(-1, 0))
    sprite = engine.sync(pygame.sprite.Group(), world, lambda enemy: image)[enemy]
    assert (sprite.image, enemy.direction(4)) == (image, 2)
    assert sprite.rect.midbottom == pytest.approx((100, 200), abs=1)


def test_frames_of_any_size_are_centred_though_nothing_is_turned():
    world, frame = flat_world(), pygame.Surface((60, 40))
    enemy = world.spawn(lurker.Profile(), (5, 6))
    sprites = engine.sync(
        pygame.sprite.Group(),
        world,
        lambda enemy: arrow(),
        animate=lambda sprite, enemy: setattr(sprite, "image", frame),
        turn=False,
        zoom=10,
    )
    assert sprites[enemy].rect == (20, 40, 60, 40)


def test_a_dirty_sprite_is_drawn_where_it_has_moved_to():
    world, group, screen = flat_world(), pygame.sprite.LayeredDirty(), pygame.Surface((200, 200))
    enemy, sprite = world.spawn(lurker.Profile(), (2, 6)), pygame.sprite.DirtySprite()
    sprite.image = pygame.Surface((8, 8))
    sprite.image.fill("red")
    group.set_timing_threshold(math.inf)  # or a slow frame would make it draw everything
    for x in (2, 6, 10, 14):
        enemy.warp((x, 6))
        engine.sync(group, world, lambda enemy: sprite, zoom=10)
        group.draw(screen)
        assert screen.get_at((x * 10, 60)) == pygame.Color("red")


def test_mistakes_are_named():
    with pytest.raises(lurker.BadValueError, match="needs a 2D level"):
        engine.sync(pygame.sprite.Group(), lurker.World(storeys()), arrow)
    with pytest.raises(lurker.BadValueError, match="group must be"):
        engine.sync(flat_world(), pygame.sprite.Group(), arrow)
