"""Writing a picture to a file that a user named."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from lurker._errors import BadFileError
from lurker._storage import AnyPath, as_path, write_bytes

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".bmp": "BMP"}


def save_picture(image: Image, path: AnyPath) -> None:
    """Write an image in the format that the file's ending names."""
    file = as_path(path)
    if file.suffix.lower() not in _FORMATS:
        raise BadFileError(f"{file}: a picture's name must end in .png, .jpg or .bmp.")
    stream = io.BytesIO()
    image.convert("RGB").save(stream, _FORMATS[file.suffix.lower()])
    write_bytes(file, stream.getvalue())
