"""Height maps stored as images."""

from __future__ import annotations

import io
import re
import warnings

import numpy as np

from lurker._errors import BadValueError
from lurker.levels import _limits
from lurker.levels._files import damaged
from lurker.levels._level import Level
from lurker.levels._reading import Options, Reading
from lurker.levels._triangles import checked_up

IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|BM....\0\0\0\0|P[25]\s+[#\d]", re.DOTALL)

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "PPM")
_USUAL_HEIGHT_IN_WIDTHS = 0.1


def read_image(data: bytes, options: Options) -> Reading:
    """Terrain with black at 0 and white at ``height``. Transparent pixels are holes."""
    options.allow("a height map", "up", "cell", "height")
    shades, is_fraction = _shades(data)
    rows, columns = shades.shape
    cell = 1.0 if options.cell is None else options.cell
    height, notes = options.height, []
    if height is None:
        height = _USUAL_HEIGHT_IN_WIDTHS * cell * (max(rows, columns) - 1) if is_fraction else 1.0
        notes.append(f"White is {height:g} units high. Change that with height= (--height).")
    up = checked_up(options.up or "y")
    # Seen from above with z up, y runs up the picture; with y up, z runs down it.
    heights = shades[::-1] if up == "z" else shades
    level = Level.from_heightmap(
        heights, cell=cell, height=height, up=up, units_per_metre=options.scale(1.0)
    )
    return Reading(level, f"Height map, {columns} x {rows} pixels", (), notes)


def _shades(data: bytes) -> tuple[np.ma.MaskedArray, bool]:
    """The pixels, and whether they are shares of white rather than heights in themselves."""
    from PIL import Image

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            image = Image.open(io.BytesIO(data), formats=_FORMATS)
        triangles = 2 * (image.width - 1) * (image.height - 1)
        _limits.check_count(triangles, _limits.TRIANGLES, "triangles (two for each pixel)")
        if image.mode == "F":
            return np.ma.asarray(np.asarray(image)), False
        if image.mode.startswith("I"):
            return np.ma.asarray(np.asarray(image) / 65535), True
        colours = image.convert("RGBA")
        clear = np.asarray(colours.getchannel("A")) == 0
        return np.ma.masked_array(np.asarray(colours.convert("L")) / 255, clear), True
    except Image.DecompressionBombError:
        raise BadValueError(
            f"The image is too large: the limit is {_limits.TRIANGLES // 2:,} pixels."
        ) from None
    except BadValueError:
        raise
    except (OSError, ValueError, SyntaxError, TypeError) as error:
        raise damaged(f"the image cannot be decoded: {error}") from None
