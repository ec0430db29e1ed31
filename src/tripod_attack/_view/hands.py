"""The keyboard and the mouse, as the game's controls."""

from __future__ import annotations

from typing import Any

from panda3d import core

from tripod_attack._rules.player import Controls, Player, Throwable
from tripod_attack._settings import Settings

_DEGREES_A_PIXEL = 0.016  # for each step of sensitivity
_ARROW_TURN = 120.0
_THROWS: dict[str, Throwable] = {"mouse1": "stone", "q": "stone", "mouse3": "cell", "r": "cell"}
_MOVES = {"w": (1, 0), "s": (-1, 0), "d": (0, 1), "a": (0, -1)}


class Hands:
    """Collects presses between frames, so that even the briefest tap counts."""

    def __init__(self, base: Any, settings: Settings) -> None:
        self._base, self._settings = base, settings
        self._held: set[str] = set()
        self._pressed: set[str] = set()
        self._throw: Throwable | None = None
        self._crouched = self._captured = False
        self._settling = 0
        # Walking goes by where the keys are, so that it suits an AZERTY keyboard too.
        layout = base.win.get_keyboard_map() if hasattr(base.win, "get_keyboard_map") else None
        self._moves = {
            (layout and layout.get_mapped_button(key).name.replace("none", "")) or key: way
            for key, way in _MOVES.items()
        }

    @property
    def aiming(self) -> Throwable | None:
        """What would be thrown on letting go."""
        return next((kind for key, kind in _THROWS.items() if key in self._throwing()), None)

    def _throwing(self) -> set[str]:
        return self._held - self._moves.keys()

    def press(self, key: str) -> None:
        """Note that a key or a button went down."""
        self._held.add(key)
        self._pressed.add(key)

    def release(self, key: str) -> None:
        """Note that one came up."""
        if key in _THROWS and key in self._throwing():
            self._throw = _THROWS[key]
        self._held.discard(key)

    def capture(self, captured: bool) -> None:
        """Take the pointer for looking about, or give it back."""
        self._captured, self._settling, self._throw = captured, 2, None
        self._held -= _THROWS.keys()
        self._pressed.clear()
        if hasattr(self._base.win, "request_properties"):
            wanted = core.WindowProperties()
            wanted.cursor_hidden = captured
            wanted.mouse_mode = wanted.M_confined if captured else wanted.M_absolute
            self._base.win.request_properties(wanted)

    def let_go(self, *, stand: bool = True) -> None:
        """Forget every key, as when a new game starts."""
        self._held.clear()
        self._crouched &= not stand

    def _mouse_travel(self) -> tuple[float, float]:
        window = self._base.win
        if not (self._captured and hasattr(window, "get_pointer")):
            return 0, 0
        pointer, middle = (
            window.get_pointer(0),
            (window.get_x_size() // 2, window.get_y_size() // 2),
        )
        travel = pointer.x - middle[0], pointer.y - middle[1]
        if travel != (0, 0):
            window.move_pointer(0, *middle)
        # The first readings are of wherever the pointer was left in the menu.
        self._settling = max(self._settling - 1, -1)
        return travel if self._settling < 0 and pointer.in_window else (0, 0)

    def controls(self, player: Player, dt: float) -> Controls:
        """What the player has done since the last call."""
        held, pressed, throw = self._held | self._pressed, self._pressed, self._throw
        self._pressed, self._throw = set(), None
        sprint = bool(held & {"shift", "lshift", "rshift"})
        self._crouched = (self._crouched != ("c" in pressed)) and not (sprint or "space" in pressed)
        across, down = self._mouse_travel()
        rate = _DEGREES_A_PIXEL * self._settings.sensitivity
        turn = _ARROW_TURN * dt * (("arrow_left" in held) - ("arrow_right" in held))
        lift = _ARROW_TURN * dt * (("arrow_up" in held) - ("arrow_down" in held)) / 2
        ways = [way for key, way in self._moves.items() if key in held]
        return Controls(
            forward=sum(way[0] for way in ways),
            right=sum(way[1] for way in ways),
            heading=player.heading - across * rate + turn,
            pitch=player.pitch + down * rate * (1 if self._settings.invert else -1) + lift,
            sprint=sprint,
            crouch=self._crouched or bool(held & {"control", "lcontrol", "rcontrol"}),
            jump="space" in pressed,
            torch="f" in pressed,
            use="e" in pressed,
            throw=throw,
        )
