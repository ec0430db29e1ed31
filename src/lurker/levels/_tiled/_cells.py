"""Decoding the tiles of a layer."""

from __future__ import annotations

import base64
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lurker._errors import BadValueError
from lurker._storage import MEGABYTE
from lurker.levels import _limits
from lurker.levels._files import Budget, damaged
from lurker.levels._tiled._schema import Chunk, Map, MapLayer

Gids = NDArray[np.uint32]
"""Global tile ids, with the flips in their top bits."""

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


@dataclass(frozen=True)
class Span:
    """A rectangle of cells. ``right`` and ``bottom`` are just past its end."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    def __or__(self, other: Span) -> Span:
        left, top = min(self.left, other.left), min(self.top, other.top)
        return Span(left, top, max(self.right, other.right), max(self.bottom, other.bottom))

    def meets(self, other: Span) -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom


@dataclass(frozen=True)
class Block:
    """The tiles of a finite layer or of one chunk, less any empty border."""

    span: Span
    gids: Gids


def blocks_of(layer: MapLayer, header: Map, budget: Budget) -> list[Block]:
    """Every block of a layer that has a tile in it."""
    chunks = layer.chunks
    if chunks is None:
        if header.infinite and not (layer.data and str(layer.data[:99]).strip()):
            return []
        chunks = [Chunk(width=layer.width, height=layer.height, data=layer.data)]
    blocks = []
    for chunk in chunks:
        width = header.width if chunk.width is None else chunk.width
        height = header.height if chunk.height is None else chunk.height
        _limits.check_cells(width, height)
        budget.spend(4 * width * height)
        gids = _decoded(chunk.data or "", layer, width * height).reshape(height, width)
        rows, columns = np.flatnonzero(gids.any(axis=1)), np.flatnonzero(gids.any(axis=0))
        if len(rows):
            top, left = int(rows[0]), int(columns[0])
            gids = gids[top : rows[-1] + 1, left : columns[-1] + 1]
            x, y = int(layer.x) + chunk.x + left, int(layer.y) + chunk.y + top
            blocks.append(Block(Span(x, y, x + gids.shape[1], y + gids.shape[0]), gids))
    return blocks


def laid_out(blocks: list[Block], span: Span, budget: Budget) -> Gids:
    """Copy the blocks into one array that covers ``span``."""
    # Two chunks far apart are small in the file, but make every layer as large as the span.
    budget.spend(span.shape[0] * span.shape[1])
    gids = np.zeros(span.shape, dtype=np.uint32)
    for block in blocks:
        row, column = block.span.top - span.top, block.span.left - span.left
        rows, columns = block.span.shape
        gids[row : row + rows, column : column + columns] = block.gids
    return gids


def _decoded(data: str | list[int], layer: MapLayer, count: int) -> Gids:
    try:
        if isinstance(data, list):
            gids = np.array(data, dtype=np.uint32)
        elif layer.encoding == "base64":
            packed = base64.b64decode("".join(data.split()), validate=True)
            gids = np.frombuffer(_unpacked(packed, layer, 4 * count), dtype="<u4")
        elif layer.encoding in ("csv", None):
            gids = np.array(data.replace(",", " ").split(), dtype=np.uint32)
        else:
            raise BadValueError(
                f"Layer {layer.name!r} has the unknown encoding {layer.encoding!r}."
            )
    except BadValueError:
        raise
    except (ValueError, OverflowError, zlib.error) as error:
        cause = str(error)[:100]
        raise damaged(f"the tiles of layer {layer.name!r} cannot be decoded: {cause}") from None
    if len(gids) != count:
        raise damaged(f"layer {layer.name!r} has {len(gids):,} tiles for {count:,} cells")
    return gids


def _unpacked(packed: bytes, layer: MapLayer, size: int) -> bytes:
    """Unpack at most one byte more than is due, so that a compression bomb costs nothing."""
    if not layer.compression:
        return packed
    if layer.compression in ("zlib", "gzip"):
        data = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(packed, size + 1)
    elif layer.compression == "zstd":
        import zstandard

        try:
            data = zstandard.ZstdDecompressor().stream_reader(packed).read(size + 1)
        except zstandard.ZstdError as error:
            raise ValueError(error) from None
    else:
        raise BadValueError(
            f"Layer {layer.name!r} has the unknown compression {layer.compression!r}. "
            "Save it with zlib, gzip, zstd or none."
        )
    if len(data) > size:
        raise BadValueError(
            f"The compressed data of layer {layer.name!r} unpacks to more than the {size:,} bytes "
            f"that its size allows (a whole level's limit is {_limits.UNPACKED_BYTES // MEGABYTE} "
            "MB). The file is damaged: save it again."
        )
    return data
