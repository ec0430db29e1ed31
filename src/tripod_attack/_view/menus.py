"""Menus and pages: lists that take the keyboard or the mouse."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tripod_attack._art import emblems
from tripod_attack._rules.story import Note
from tripod_attack._view.assets import Node, texture
from tripod_attack._view.widgets import BONE, GOLD, GREY, Ink, Label, panel

CONTROLS = (
    ("Mouse", "Look"),
    ("W A S D", "Walk"),
    ("Shift", "Sprint"),
    ("C or Ctrl", "Crouch"),
    ("Space", "Jump"),
    ("F", "Torch"),
    ("E", "Read, take, doors"),
    ("Left button or Q", "Throw a stone"),
    ("Right button or R", "Throw a cell"),
    ("F5", "Save"),
    ("F3", "Show the AI"),
    ("Esc", "Pause"),
)
_LEFT, _ROW, _WIDTH = 0.2, 0.108, 1.15


class Choice(NamedTuple):
    """One line of a menu. With a ``value`` it is a setting, and ``act`` is given -1 or 1."""

    name: str
    act: Callable[[int], object]
    value: Callable[[], str] | None = None
    about: Callable[[], str] | None = None


class Heading(NamedTuple):
    """What stands above a menu. With no ``title``, it is the game's name."""

    title: str | None
    text: str = ""
    ink: Ink = BONE


@functools.cache
def _picture(name: str) -> Any:
    return texture(getattr(emblems, name)())


def _controls(parent: Node) -> None:
    panel(parent, (-1.06, -0.08, -0.9, 0.1), (0.01, 0.015, 0.025, 0.6))
    for row, (keys, meaning) in enumerate(CONTROLS):
        y = -row * 0.076
        Label(parent, (-0.55, y), 0.052, keys, ink=GOLD, align="right")
        Label(parent, (-0.5, y), 0.052, meaning)


class Menu:
    """A heading and some choices down the left of the screen."""

    def __init__(
        self, base: Any, heading: Heading, choices: Sequence[Choice], *, controls: bool = False
    ) -> None:
        self._base, self.choices, self.chosen = base, choices, 0
        self._root = root = base.a2dLeftCenter.attach_new_node("menu")
        self._side = base.a2dRightCenter.attach_new_node("controls")
        panel(root, (0, 2.1, -3, 3), (1, 1, 1, 1), _picture("shade"))
        if heading.title is None:
            panel(root, (_LEFT - 0.03, _LEFT + 1.27, 0.22, 0.87), (1, 1, 1, 1), _picture("title"))
        else:
            Label(root, (_LEFT, 0.5), 0.17, heading.title, ink=heading.ink)
        self.text = Label(
            root, (_LEFT, 0.37 if heading.title else 0.14), 0.056, heading.text, wrap=1.45
        )
        self._top = -0.08 if heading.text else 0.28
        rows = [self._top - row * _ROW for row in range(len(choices))]
        self._names = [Label(root, (_LEFT, y), 0.072) for y in rows]
        self._values = [Label(root, (_LEFT + 0.8, y), 0.072, align="center") for y in rows]
        self._about = Label(
            root, (_LEFT, self._top - len(rows) * _ROW - 0.02), 0.05, ink=GREY, wrap=1.4
        )
        self._pointer: tuple[float, float] | None = None
        if controls:
            _controls(self._side)
        self.move(0)

    def remove(self) -> None:
        """Take it off the screen."""
        self._root.remove_node()
        self._side.remove_node()

    def move(self, by: int) -> None:
        """Choose another line."""
        if not self.choices:
            return
        self.chosen = (self.chosen + by) % len(self.choices)
        for row, choice in enumerate(self.choices):
            ink = GOLD if row == self.chosen else BONE
            self._names[row].set(choice.name, ink)
            self._names[row].node.set_x(_LEFT + 0.03 * (row == self.chosen))
            self._values[row].set(f"<  {choice.value()}  >" if choice.value else "", ink)
        about = self.choices[self.chosen].about
        self._about.set(about() if about else "")

    def press(self, way: int = 0) -> None:
        """Act on the chosen line. Left and right, -1 and 1, work only on settings."""
        if self.choices and (choice := self.choices[self.chosen]).value:
            choice.act(way or 1)
            self.move(0)
        elif self.choices and not way:
            choice.act(1)

    def _under_pointer(self) -> tuple[int, float] | None:
        watcher = self._base.mouseWatcherNode
        if watcher is None or not watcher.has_mouse():
            return None
        mouse = watcher.get_mouse()
        x, _, y = self._root.get_relative_point(self._base.render2d, (mouse.x, 0, mouse.y))
        row = round((self._top + 0.025 - y) / _ROW)
        return (row, x) if 0 <= row < len(self.choices) and x < _LEFT + _WIDTH else None

    def hover(self) -> None:
        """Follow the pointer, when it moves."""
        under = self._under_pointer()
        if under and under != self._pointer and self._pointer is not None:
            self.move(under[0] - self.chosen)
        self._pointer = under or (-1, 0.0)

    def click(self) -> None:
        """Act on the line under the pointer."""
        if under := self._under_pointer():
            self.move(under[0] - self.chosen)
            back = self.choices[self.chosen].value and _LEFT + 0.5 < under[1] < _LEFT + 0.8
            self.press(-1 if back else 0)


def page(base: Any, note: Note) -> Node:
    """A note, held up to read."""
    root = base.aspect2d.attach_new_node("page")
    panel(root, (-1.0, 1.0, -0.86, 0.9), (1, 1, 1, 1), _picture("paper"))
    Label(root, (0, 0.7), 0.074, note.title, ink=(0.35, 0.1, 0.06, 1), align="center")
    Label(root, (-0.84, 0.56), 0.063, note.text, ink=(0.1, 0.07, 0.06, 1), wrap=1.68)
    Label(root, (0, -0.94), 0.052, "[E]  Put it down", align="center", plate=True)
    return root
