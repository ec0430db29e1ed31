"""One game being shown: the rules, the picture, the display and the sound, kept in step."""

from __future__ import annotations

from typing import Any, NamedTuple

from lurker.debug import DEFAULT_LAYERS
from lurker.engines.panda3d import draw
from tripod_attack._rules.cues import Cue
from tripod_attack._rules.game import Game
from tripod_attack._rules.player import Controls
from tripod_attack._view.assets import Node
from tripod_attack._view.hud import Hud
from tripod_attack._view.landscape import Landscape
from tripod_attack._view.scene import Scene
from tripod_attack._view.speakers import Speakers
from tripod_attack._village.plan import Point

# The lamps already show for themselves, and their discs would cover the view.
_LAYERS = tuple(name for name in DEFAULT_LAYERS if name != "light")


class Theatre(NamedTuple):
    """What outlasts any one game."""

    base: Any
    landscape: Landscape
    hud: Hud
    speakers: Speakers


class Session:
    """Call `play` once a frame."""

    def __init__(self, theatre: Theatre, game: Game) -> None:
        self._theatre, self.game = theatre, game
        self.scene = Scene(theatre.base, theatre.landscape, game)
        self._drawing: Node | None = None

    def close(self) -> None:
        """Remove the scene, and stop every sound."""
        if self._drawing:
            self.toggle_debug()
        self.scene.remove()
        self._theatre.speakers.hush()

    def toggle_debug(self) -> None:
        """Show or hide Lurker's own drawing of what the enemies see, hear and mean to do."""
        if self._drawing:
            self._drawing.remove_node()
            self._drawing = None
        else:
            self._drawing = self._theatre.base.render.attach_new_node("AI")

    def play(
        self, dt: float, controls: Controls, camera: tuple[Point, float, float] | None = None
    ) -> list[Cue]:
        """Step the game and show it."""
        base, _, hud, speakers = self._theatre
        cues = self.game.step(dt, controls)
        self.scene.show(dt, cues, camera)
        if self._drawing:
            draw(
                self._drawing,
                self.game.world,
                layers=_LAYERS,
                around=self.game.player.at,
                radius=45,
            )
        speakers.play(self.game, cues, base.camera, self.scene.dread)
        if camera is None:
            hud.show(self.game, cues, dt, self.scene.on_target)
        return cues
