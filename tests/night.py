"""Ways to set a scene in Tripod Attack."""

from tripod_attack._rules.game import Game
from tripod_attack._rules.player import Controls, bearing, elevation
from tripod_attack._village.village import village

STEP = 1 / 30


def quiet_game(*, scouts=0, difficulty="normal", seed=0, paced=False):
    """A game with only so many scouts left in it. The mother stands still, on the green."""
    game = Game.new(difficulty, seed)
    if not paced:
        game.martians.pace = lambda events: None
    for scout in game.martians.scouts[scouts:]:
        game.world.despawn(scout)
    del game.martians.scouts[scouts:]
    game.martians.mother.route = None
    return game


def put(game, x, y, z=None):
    """Stand the player somewhere."""
    game.player.at = village().ground.under(x, y) if z is None else (x, y, z)
    game.player.velocity = (0.0, 0.0, 0.0)
    game.target.warp(game.player.at)


def play(game, seconds, until=None, step=STEP, **held):
    """Hold some controls for a time, or until something is so. Returns the cues."""
    cues = []
    held = {"heading": game.player.heading, "pitch": game.player.pitch} | held
    for _ in range(round(seconds / step)):
        cues += game.step(step, Controls(**held))
        if until and until():
            break
    return cues


def press(game, **pressed):
    """One frame of some controls."""
    return play(game, STEP, **pressed)


def look_at(game, at):
    """Put the crosshair on a point."""
    eye = game.player.eye
    game.player.heading = bearing(eye, at)
    game.player.pitch = elevation(eye, at)


def doorways_of(plot):
    """A building's doorways: a house's are its front, its back and the one between its rooms."""
    return [way for way in village().doorways if plot.gap(*way.middle[:2]) < 0.5]


def causes(cues):
    """The names of what happened."""
    return [cue.cause.name for cue in cues]
