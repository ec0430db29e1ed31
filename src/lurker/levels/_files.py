"""Reading a level's files: finding those it refers to, and parsing XML and JSON safely."""

from __future__ import annotations

import contextlib
import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree import ElementTree
from xml.parsers import expat

import msgspec

from lurker._errors import BadFileError, BadValueError
from lurker._storage import MEGABYTE, decode_text, read_bytes
from lurker.levels import _limits
from lurker.levels._marker import folded

T = TypeVar("T")

Number = Annotated[float, msgspec.Meta(ge=-1e9, le=1e9)]
Whole = Annotated[int, msgspec.Meta(ge=-(10**9), le=10**9)]
Count = Annotated[int, msgspec.Meta(ge=0, le=2**32 - 1)]
Size = Annotated[int, msgspec.Meta(ge=1, le=10**9)]

_REMOTE = re.compile(r"//|[a-z][a-z0-9+.-]+:", re.IGNORECASE)


class Budget:
    """Counts the bytes that loading one level reads and unpacks, and enforces their limit."""

    def __init__(self) -> None:
        self._left = _limits.UNPACKED_BYTES

    def spend(self, size: int) -> None:
        """Count bytes that are about to be allocated."""
        self._left -= size
        if self._left < 0:
            raise BadValueError(
                f"Its data unpacks to more than the limit of {_limits.UNPACKED_BYTES // MEGABYTE} "
                "MB. Split it into smaller levels."
            )

    def read_text(self, file: Path) -> str:
        """The text of a file that a map refers to."""
        data = read_bytes(file, _limits.MAP_FILE_BYTES)
        self.spend(len(data))
        return decode_text(data)


@contextlib.contextmanager
def blaming(file: Path) -> Iterator[None]:
    """Put a file's name on the errors raised within."""
    try:
        yield
    except BadValueError as error:
        raise BadFileError(f"{file}: {error}") from None
    except RecursionError:
        raise BadFileError(f"{file}: Its content is nested too deeply to be a level.") from None


def find_beside(file: Path, reference: str, what: str) -> Path:
    """The file that ``file`` refers to, even if it was written on a system that ignores case."""
    relative = reference.replace("\\", "/")
    if _REMOTE.match(relative):
        raise BadValueError(
            f"The {what} {reference!r} is not a local file, and Lurker never uses the network. "
            "Put it beside the level, and refer to it by a relative path."
        )
    # An absolute path from the author's machine is often a file that now lies beside the level.
    is_absolute = re.match(r"/|[A-Za-z]:/", relative)
    for attempt in (relative, relative.rpartition("/")[2]) if is_absolute else (relative,):
        with contextlib.suppress(OSError, ValueError):
            if found := _ignoring_case(file.parent, attempt):
                return found
    raise BadValueError(
        f"The {what} {reference!r} is missing. Put it at "
        f"{os.path.normpath(file.parent / relative)}, or mend the reference."
    )


def parse_json(text: str) -> Any:
    """The values in a JSON document."""
    if not text or text.isspace():
        raise damaged("it is empty")
    try:
        return json.loads(text)
    except ValueError as error:
        raise damaged(f"its JSON cannot be read: {error}") from None


def parse_xml(text: str) -> ElementTree.Element:
    """The root of an XML document. One that declares entities is refused before any is used."""
    text = text.lstrip()
    try:
        if "<!ENTITY" in text:
            scanner = expat.ParserCreate()
            scanner.EntityDeclHandler = _refuse_entity
            scanner.Parse(text, True)
        return ElementTree.fromstring(text)
    except (expat.ExpatError, ElementTree.ParseError) as error:
        raise damaged(f"its XML cannot be read: {error}") from None


def shaped(values: Any, schema: type[T], what: str) -> T:
    """Parsed values as typed records. Numbers may be given as text, as XML gives them."""
    try:
        return msgspec.convert(values, schema, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BadValueError(f"This is not a valid {what}: {error}. Save it again.") from None


def damaged(cause: str) -> BadValueError:
    """The error for content that breaks its own format."""
    return BadValueError(f"The file is truncated or damaged ({cause}). Save or export it again.")


def _refuse_entity(name: str, *_: object) -> None:
    raise BadValueError(
        f"It declares the XML entity {name!r}, and entities are never expanded. "
        "Remove the <!DOCTYPE ...> block, or save the file again from its editor."
    )


def _ignoring_case(folder: Path, relative: str) -> Path | None:
    if (folder / relative).exists():
        return folder / relative
    for name in Path(relative).parts:
        if not (folder / name).exists():
            alike = sorted(entry for entry in os.listdir(folder) if folded(entry) == folded(name))
            if not alike:
                return None
            name = alike[0]
        folder /= name
    return folder
