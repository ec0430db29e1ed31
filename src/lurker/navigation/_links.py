"""Off-mesh links: tying their ends to the polygons under them."""

from __future__ import annotations

from lurker._jit import Record, Table, kernel
from lurker.geometry._vectors import Vec3
from lurker.navigation._locate import nearest
from lurker.navigation._mesh import NONE, Mesh

UNTIED = -2
"""In place of the polygon of a link that has not yet looked for one."""


class Anchor(Record):
    """Where the link in the same row should start."""

    x: float
    y: float
    z: float
    within: float
    open: bool


@kernel
def tie_links(mesh: Mesh, anchors: Table[Anchor], retie: bool) -> None:
    """Tie the untied ends, or all. Both ways of a link are shut while either end has no ground."""
    for number in range(len(anchors)):
        anchor, link, back = anchors[number], mesh.links[number], mesh.links[number ^ 1]
        if retie or link.polygon == UNTIED:
            spot = nearest(mesh, Vec3(anchor.x, anchor.y, anchor.z), anchor.within, NONE)
            link.polygon, link.ax, link.ay, link.az = spot
            back.neighbour, back.bx, back.by, back.bz = spot
    for number in range(len(anchors)):
        link = mesh.links[number]
        link.open, link.next = False, NONE
        if link.polygon != NONE and link.neighbour != NONE:
            shape = mesh.polygons[link.polygon]
            link.open, link.next, shape.link = anchors[number].open, shape.link, number


KERNELS = (tie_links,)
