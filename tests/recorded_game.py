"""A short game with a little of everything, and the recording of it that is kept as a test.

``python tests/recorded_game.py`` writes that recording again. Do so only before a format is
released: afterwards the file must stay as it is, and every later version must view it.
"""

from pathlib import Path

from stages import DOORWAY, TICK, box, two_rooms

import lurker

FORMAT_1 = Path(__file__).parent / "debug" / "recordings" / "format-1.rec"
PLAYER, GUARD, SENTRY, DOOR, CRATE, ROAMER = 1, 2, 3, 4, 5, 7


def play(path, seconds=6, each_tick=lambda world, events: None):
    """A door opens at 1 s on a guard, a roamer comes at 2 s and goes at 4 s, and a wall is dug."""
    world = lurker.World(two_rooms(), seed=5)
    player = world.add_target((6, 5), health=500)
    guard = world.spawn("guard", (15, 5), facing=(-1, 0))
    world.spawn(lurker.Profile(name="sentry", awareness={"gradual": True}), (1, 5), facing=(1, 0))
    door, crate = world.add_door(DOORWAY), world.add_obstacle(box(13, 7, 14, 8))
    world.add_light((4, 3), 5)
    with lurker.debug.record(world, path):
        for tick in range(round(seconds * 60)):
            door.open = tick >= 60
            if tick == 120:
                roamer = world.spawn("roamer", (19, 1))
                guard.blackboard["mood"] = "cross"
            elif tick == 180:
                world.set_cells([(10, 1), (10, 2)], solid=False)
                crate.position = (17, 8)
            elif tick == 240:
                world.despawn(roamer)
                crate.remove()
            player.slide((0, 0.02 if tick // 90 % 2 else -0.02) if tick >= 90 else (0, 0))
            each_tick(world, world.step(TICK))
    return world


if __name__ == "__main__":
    FORMAT_1.parent.mkdir(exist_ok=True)
    play(FORMAT_1)
