"""What a piece of a level can be, as bits that queries combine into a mask."""

WALL = 1
"""Blocks movement, sight, sound and shots."""
COVER = 2
"""Blocks only sight: a hedge, smoke."""
BARRIER = 4
"""Blocks only movement: glass, a pit."""
DOOR = 8
OBSTACLE = 16
PLATFORM = 32
"""Blocks sight, sound and shots. It moves in every tick, so bodies do not steer round it."""

SOLID = WALL | DOOR | OBSTACLE | PLATFORM
OPAQUE = SOLID | COVER
IMPASSABLE = WALL | DOOR | OBSTACLE | BARRIER

BY_NAME = {
    "walls": WALL,
    "cover": COVER,
    "barriers": BARRIER,
    "doors": DOOR,
    "obstacles": OBSTACLE | PLATFORM,
}
