"""The signs of a side view that is drawn as text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import shapely

from lurker._errors import BadValueError
from lurker._jit import Bools2
from lurker.geometry._layers import WALL
from lurker.levels._drawing import HAZARD, LADDER, ONE_WAY, Drawing, Grid
from lurker.levels._grids import Letters, among, chosen_cells

SIGNS = {"one_way": "-", "ladders": "H", "hazards": "^"}
ROLES = {"one_way": ONE_WAY, "ladders": LADDER, "hazards": HAZARD}
_SLOPES = {"/": [(0, 1), (1, 1), (1, 0)], "\\": [(0, 0), (0, 1), (1, 1)]}


def need_side_view(side_view: bool, given: Mapping[str, object]) -> None:
    """Refuse a side view's arguments for a level that is seen from above."""
    for name, value in given.items():
        if value is not None and not side_view:
            raise BadValueError(f"{name}= is for platformers. Give side_view=True as well.")


def draw_side_view(drawing: Drawing, cells: Letters | Bools2, given: Mapping[str, Any]) -> Bools2:
    """Add slopes and the parts that ``given`` picks, and return the cells that they take."""
    grid, is_text = drawing.grid, cells.dtype != np.bool_
    assert grid is not None
    taken = np.zeros(cells.shape, np.bool_)
    for name, role in ROLES.items():
        choice = SIGNS[name] if given[name] is None and is_text else given[name]
        chosen = chosen_cells(cells, choice, name)
        drawing.add_cells(role, Grid(chosen, grid.corner, grid.step))
        taken |= chosen
    grid.solid[taken] = False
    for sign, corners in _SLOPES.items() if is_text else ():
        places = np.argwhere(among(cells.astype(np.uint32), sign) & ~taken)[:, None, ::-1]
        triangles = (places + corners) * grid.step + grid.corner
        drawing.add(WALL, [shapely.Polygon(triangle) for triangle in triangles])
    return taken
