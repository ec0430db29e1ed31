"""The layers, tiles, objects and meshes of a level file, as wall detection sees them."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True, slots=True)
class LevelPart:
    """What a ``walls=``, ``cover=`` or ``barriers=`` function is asked about.

    A part is an object, an entity or a mesh node, or all the cells of one layer that hold the same
    tile, IntGrid value or character.
    """

    name: str = ""
    kind: str = ""
    """Its class or type. For a mesh, its material."""
    layer: str = ""
    """The layer or parent node that holds it."""
    number: int | None = None
    """A tile's global id, or an IntGrid value."""
    properties: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Its own properties, over those of its tile and its layers."""


Choice = str | int | Iterable[str | int] | Callable[[LevelPart], object]
"""Names, numbers, or a function that picks parts."""

Form = Literal["tiles", "values", "object", "point", "mesh"]


class ObjectReference(int):
    """A property's value that is another object's id, so that 1 does not mean true."""


class PlainText(str):
    """A property's value that is a path, a colour or an unset default, and so never a flag."""


@dataclass(frozen=True, eq=False)
class Layer:
    """A layer, a group of layers or a parent node."""

    name: str
    kind: str = ""
    properties: Mapping[str, Any] = field(default_factory=dict)
    parent: Layer | None = None

    @functools.cached_property
    def path(self) -> str:
        """Its name after those of its parents, as in "Ground floor/Walls"."""
        return "/".join(layer.name for layer in reversed(self.outwards()) if layer.name)

    def outwards(self) -> list[Layer]:
        """This layer, and then each that holds it."""
        chain = [self]
        while chain[-1].parent is not None:
            chain.append(chain[-1].parent)
        return chain


@dataclass(frozen=True, eq=False, kw_only=True)
class Piece:
    """The internal form of a ``LevelPart``, with all that wall detection looks at."""

    form: Form
    layer: Layer
    name: str = ""
    kind: str = ""
    number: int | None = None
    properties: Mapping[str, Any] = field(default_factory=dict)
    aliases: tuple[str, ...] = ()
    """Other names that pick it, such as an entity's tags."""
    count: int = 1
    """How many cells or triangles it stands for."""
    has_collider: bool = False
    """Whether it is scenery made from a tile that has collision shapes."""
    fills_level: bool = False
    """Whether its layer has a tile in every cell."""

    def public(self) -> LevelPart:
        """The piece as a user's function sees it."""
        properties: dict[str, Any] = {}
        for layer in reversed(self.layer.outwards()):
            properties.update(layer.properties)
        return LevelPart(
            name=self.name,
            kind=self.kind,
            layer=self.layer.name,
            number=self.number,
            properties=properties | dict(self.properties),
        )
