"""What every engine's ``sync`` must do."""

import pytest
from drawing_checks import DIRECTIONS

import lurker


def flat_world():
    return lurker.World(lurker.Level.from_grid(["." * 20] * 20))


def check_sync(sync, make, pose, is_shown, heading):
    """``sync`` takes a world, ``make`` and keywords. ``pose`` gives a sprite's x, y and angle."""
    world, asked = flat_world(), []

    def making(enemy):
        asked.append(enemy)
        return None if enemy.profile.name == "ghost" else make()

    first, ghost = (world.spawn(lurker.Profile(name=name), (3, 4)) for name in ("solid", "ghost"))
    (sprite,) = sync(world, making).values()
    first.go_to((15, 9))
    world.step(0.21)
    assert sync(world, making) == {first: sprite}
    assert pose(sprite)[:2] == pytest.approx(first.position, abs=1e-4)
    for facing in DIRECTIONS:
        first.facing = facing
        for turn, extra in ((30, 30), (True, 0)):
            sync(world, making, turn=turn)
            assert (pose(sprite)[2] - heading(facing) - extra + 1) % 360 == pytest.approx(
                1, abs=0.8
            )
    angle, first.facing = pose(sprite)[2], (3, 7)
    sync(world, making, turn=False)
    assert pose(sprite)[2] == angle

    world.despawn(first)
    second, animated = world.spawn(lurker.Profile(), (8, 8)), []
    (other,) = sync(world, making, animate=lambda *both: animated.append(both)).values()
    assert (asked, animated) == ([first, ghost, second], [(other, second)])
    assert (is_shown(sprite), is_shown(other)) == (False, True)

    removed = []
    assert sync(flat_world(), making, remove=removed.append) == {}
    assert (removed, is_shown(other)) == ([other], True)

    for arguments, keywords, words in [
        ((world, lambda enemy: "sprite"), {}, "make must return"),
        ((world, None), {}, "make must be a function"),
        ((world, making), {"turn": "yes"}, "turn"),
        ((world.level, making), {}, "world must be"),
    ]:
        with pytest.raises(lurker.BadValueError, match=words):
            sync(*arguments, **keywords)
