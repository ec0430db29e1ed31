"""Debug drawing in a Panda3D scene graph. Ursina uses the same graph."""

from __future__ import annotations

import builtins
import reprlib
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from panda3d import core

from lurker._checks import text
from lurker._errors import BadValueError
from lurker._jit import Floats2
from lurker.debug._layers import checked_layers, level_of, shapes
from lurker.engines._batch import Batch, Vertices, batched, level_batch

if TYPE_CHECKING:
    from lurker import Level, World

Plane = Literal["xy", "xz"]

TAG = "lurker-overlay"
"""The Python tag on debug nodes, so that they are left out of levels made from the scene."""

_VERTEX = np.dtype([("point", np.float32, 3), ("colour", np.uint8, 4)])
_OVERRIDE = 1000
_TEXT_PIXELS = 16
_LIFT = 0.03
"""Metres by which a drawing clears the floor, so that the two do not flicker."""


def checked_node(node: Any, name: str) -> Any:
    """Check that an argument is a NodePath, and not an empty one."""
    if not isinstance(node, core.NodePath) or core.NodePath.is_empty(node):
        given = "an empty one" if isinstance(node, core.NodePath) else reprlib.repr(node)
        raise BadValueError(f"{name} must be a NodePath, such as render, not {given}.")
    # An Ursina entity overrides some of a NodePath's methods with other meanings.
    return core.NodePath(node)


def checked_plane(plane: Plane) -> Plane:
    """Check that an argument names a plane."""
    if plane not in ("xy", "xz"):
        raise BadValueError(f'plane must be "xy" or "xz", not {reprlib.repr(plane)}.')
    return plane


def show_layers(
    parent: Any,
    subject: World | Level,
    layers: Iterable[str],
    *,
    plane: Plane,
    on_top: bool,
    **choice: Any,
) -> Any:
    """Replace the drawing of a world's layers. ``choice`` is as for ``shapes``."""
    parent, names, level = checked_node(parent, "parent"), checked_layers(layers), level_of(subject)
    batch = batched(shapes(subject, layers=names, **choice))
    under = level_batch(level) if "level" in names else None
    root = show(parent, "layers", batch, under=under, plane=plane, on_top=on_top)
    # A 2D level that stands upright is lifted towards the camera, which looks forwards.
    across = (level.up or ("z" if plane == "xy" else "y")) == "z"
    normal = core.Vec3.unit_z() if across else core.Vec3.unit_y()
    if level.up is None and normal == core.Vec3.forward():
        normal = -normal
    root.set_pos(normal * _LIFT * level.units_per_metre)
    return root


def show(
    parent: Any, name: str, batch: Batch, *, under: Batch | None = None, plane: Plane, on_top: bool
) -> Any:
    """Replace the drawing of this name, and return its node. ``under`` is a static backdrop."""
    parent = checked_node(parent, "parent")
    checked_plane(plane)
    key = f"{TAG}:{text(name, 'name')}"
    node = parent.get_python_tag(key)
    if node is None or node.find_parent(parent.node()) < 0:
        node = _new_root(parent, name).node()
        # The node and not its path, which holds the parent and so would keep it alive for ever.
        parent.set_python_tag(key, node)
    root = core.NodePath(parent, node)
    overlay: _Overlay = root.get_python_tag(TAG)
    root.set_depth_test(not on_top, _OVERRIDE)
    overlay.fill(root, batch, under, plane)
    return root


def _new_root(parent: Any, name: str) -> Any:
    root = parent.attach_new_node(f"lurker {name}")
    for part in ("light", "shader", "fog", "material", "color_scale"):
        getattr(root, f"set_{part}_off")(_OVERRIDE)
    # These do not override, since letters bring their own textures and colours.
    root.set_texture_off()
    root.set_attrib(core.ColorAttrib.make_vertex())
    root.set_transparency(core.TransparencyAttrib.M_alpha, _OVERRIDE)
    root.set_two_sided(True, _OVERRIDE)
    root.set_depth_write(False, _OVERRIDE)
    root.set_antialias(core.AntialiasAttrib.M_line | core.AntialiasAttrib.M_point)
    root.set_python_tag(TAG, _Overlay(root.node()))
    return root


class _Overlay:
    """The nodes of one drawing. They are kept, and only their vertices change."""

    def __init__(self, root: Any) -> None:
        self._under, self._shapes = core.GeomNode("level"), core.GeomNode("shapes")
        self._words = core.PandaNode("labels")
        for node in (self._under, self._shapes):
            node.set_into_collide_mask(0)
            root.add_child(node)
        root.add_child(self._words)
        self._kept: tuple[Batch | None, Plane] = (None, "xy")
        self._labels: list[Any] = []
        self._written: list[tuple[str, list[int]] | None] = []

    def fill(self, root: Any, batch: Batch, under: Batch | None, plane: Plane) -> None:
        if self._kept[0] is not under or self._kept[1] != plane:
            self._kept = (under, plane)
            _fill(self._under, under, plane, order=0)
        _fill(self._shapes, batch, plane, order=3)
        self._label(root, batch, plane)

    def _label(self, root: Any, batch: Batch, plane: Plane) -> None:
        while len(self._labels) > len(batch.texts):
            self._words.remove_child(self._labels.pop())
            self._written.pop()
        while len(self._labels) < len(batch.texts):
            self._labels.append(_new_label())
            self._words.add_child(self._labels[-1])
            self._written.append(None)
        points = _spatial(batch.labels.points, plane)
        scales = _text_scales(root, points).tolist()
        for index, words in enumerate(zip(batch.texts, batch.labels.colours.tolist(), strict=True)):
            holder = self._labels[index]
            if self._written[index] != words:
                self._written[index], label = words, holder.get_child(0)
                label.text = words[0]
                label.text_color = tuple(part / 255 for part in words[1])
            holder.set_transform(
                core.TransformState.make_pos_hpr_scale(
                    core.Vec3(*points[index]), core.Vec3(0), core.Vec3(scales[index])
                )
            )


def _fill(node: Any, batch: Batch | None, plane: Plane, order: int) -> None:
    node.remove_all_geoms()
    if batch is None:
        return
    kinds = (
        (batch.triangles, core.GeomTriangles),
        (batch.segments, core.GeomLines),
        (batch.dots, core.GeomPoints),
    )
    for place, (vertices, primitive) in enumerate(kinds, order):
        for size in np.unique(vertices.sizes).tolist():
            state = core.RenderState.make(
                core.CullBinAttrib.make("fixed", place),
                core.RenderModeAttrib.make(core.RenderModeAttrib.M_filled, max(size, 1.0)),
            )
            node.add_geom(_geom(vertices.taken(vertices.sizes == size), primitive, plane), state)


def _geom(vertices: Vertices, primitive: Any, plane: Plane) -> Any:
    rows = np.empty(len(vertices.points), _VERTEX)
    rows["point"], rows["colour"] = _spatial(vertices.points, plane), vertices.colours
    data = core.GeomVertexData("lurker", core.GeomVertexFormat.get_v3c4(), core.Geom.UH_static)
    data.modify_array_handle(0).set_data(rows.tobytes())
    drawn = primitive(core.Geom.UH_static)
    drawn.set_nonindexed_vertices(0, len(rows))
    geom = core.Geom(data)
    geom.add_primitive(drawn)
    return geom


def _spatial(points: Floats2, plane: Plane) -> Floats2:
    if points.shape[1] == 3:
        return points
    placed = np.zeros((len(points), 3))
    placed[:, 0], placed[:, 1 if plane == "xy" else 2] = points.T
    return placed


def _new_label() -> Any:
    label = core.TextNode("label")
    label.align = core.TextNode.A_center
    label.shadow, label.shadow_color = (0.06, 0.06), (0.04, 0.05, 0.07, 1)
    holder = core.NodePath("label")
    holder.attach_new_node(label).set_pos(core.Vec3.up() * 1.3)
    holder.set_billboard_point_eye()
    holder.set_depth_test(False, _OVERRIDE + 1)
    holder.set_bin("fixed", 6, _OVERRIDE + 1)
    return holder.node()


def _text_scales(root: Any, points: Floats2) -> Any:
    """The scale at each point that makes text a fixed number of pixels tall."""
    base = getattr(builtins, "base", None)
    cameras = [getattr(base, name, None) for name in ("cam", "cam2d")]
    camera = next((each for each in cameras if each and each.is_same_graph(root)), None)
    if camera is None or base is None or base.win is None or not len(points):
        return np.full(len(points), 0.4)
    to_camera, lens = root.get_mat(camera), camera.node().get_lens().get_projection_mat()
    depths = np.column_stack([points, np.ones(len(points))]) @ np.array(to_camera * lens)[:, 3]
    gain = abs(lens.xform_vec(core.Vec3.up())[1]) * to_camera.get_row3(0).length()
    return np.maximum(2 * _TEXT_PIXELS * depths / max(gain * base.win.get_y_size(), 1e-9), 1e-3)
