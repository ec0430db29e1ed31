"""Profiles as TOML: reading files and presets, and printing."""

from __future__ import annotations

import functools
import json
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from lurker._errors import BadFileError, BadValueError, suggest
from lurker._presets import RESERVED
from lurker._storage import MEGABYTE, decode_text, read_bytes
from lurker.simulation.profiles._keys import (
    ATTACKS,
    CUSTOM,
    NAMES,
    Settings,
    checked,
    keys_of,
    merged,
)
from lurker.simulation.profiles._sections import SECTIONS

_LARGEST_FILE = MEGABYTE
_COMMENT_COLUMN = 30
_LIKELY_SLIPS = (
    (r"\xa0", "Retype its spaces: one is a no-break space, as pasted from a web page."),
    (r"[“”‘’]", 'Use straight quotes (").'),
    (r"^\s*[\w.]+\s*:", "Write key = value, with no colon."),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true or false in lower case."),
    (r"=\s*-?\d+,\d", "Write decimals with a point, and pairs in [brackets]."),
    (r"=\s*-?\.\d", "Write a 0 before the point."),
    (r"=\s*[\d.]+\s*[^\d\s.#]", "Write the bare number: units are metres, seconds and degrees."),
    (r'".*\\', "Write paths with forward slashes."),
    (r"=\s*[A-Za-z]", "Put names in quotes."),
)


@functools.cache
def preset_texts() -> dict[str, str]:
    """Each preset's TOML, by name."""
    files = (Path(__file__).parents[2] / "enemies" / "presets").iterdir()
    return {
        file.name.removesuffix(".toml"): file.read_text(encoding="utf-8")
        for file in sorted(files, key=lambda file: file.name)
        if file.name.endswith(".toml")
    }


def read_preset(name: str) -> Settings:
    """A preset's settings, with those that it extends."""
    parent, settings = _parse(preset_texts()[name], f"The preset {name}")
    return merged({} if parent is None else read_preset(parent), {"name": name} | settings)


def read_file(path: Path) -> Settings:
    """A file's settings, laid over those of all that it extends."""
    settings: Settings = {}
    chain = [path]
    while True:
        file = chain[-1]
        parent, own = _read(file)
        settings = merged(own, settings)
        if parent is None:
            return {"name": file.stem} | settings
        found = None if parent in RESERVED else _parent_file(file, parent)
        if parent in preset_texts() and (found is None or os.path.samefile(found, file)):
            return merged(read_preset(parent), settings)
        chain.append(found or _refuse_parent(file, parent))
        if any(os.path.samefile(chain[-1], earlier) for earlier in chain[:-1]):
            raise BadFileError(
                f"{file}: extends goes round in a circle "
                f"({' -> '.join(link.name for link in chain)}). End the chain at a preset."
            )


def own_settings(path: Path) -> Settings:
    """A file's settings, without those that it inherits."""
    return _read(path)[1]


def _read(file: Path) -> tuple[str | None, Settings]:
    return _parse(decode_text(read_bytes(file, _LARGEST_FILE)), str(file))


def _parent_file(child: Path, parent: str) -> Path | None:
    relative = parent.replace("\\", "/")
    candidates = child.parent / relative, child.parent / f"{relative}.toml"
    return next(filter(os.path.isfile, candidates), None)


def _refuse_parent(child: Path, parent: str) -> NoReturn:
    beside = [file.name for file in child.parent.glob("*.toml") if file.name != child.name]
    raise BadFileError(
        f"{child}: extends = {parent!r} is neither a preset nor a file, counting from this one's "
        f"folder. {suggest(parent, [*preset_texts(), *beside])}"
    )


def parse_toml(text: str, where: str) -> dict[str, Any]:
    """The table in a text, or an error that shows the line and the likely fix."""
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadFileError(f"{where}: not valid TOML: {error}.{_slip(text, error)}") from None


def _parse(text: str, where: str) -> tuple[str | None, Settings]:
    """What a file extends, and its own settings."""
    table = parse_toml(text, where)
    parent = table.pop("extends", None)
    if parent is not None and not (isinstance(parent, str) and parent):
        raise BadFileError(f'{where}: extends must name one preset or file, as extends = "guard".')
    try:
        return parent, checked(table)
    except BadValueError as error:
        raise BadFileError(f"{where}: {error}") from None


def _slip(text: str, error: Exception) -> str:
    """The line that the parser stopped at, and what is probably wrong with it."""
    at = re.search(r"at line (\d+)", str(error))
    lines = text.split("\n")
    line = (lines[int(at[1]) - 1] if at else lines[-1]).strip()[:120]
    if not line:
        return ""
    if re.search("overwrite|twice", str(error)):
        return f" The line is {line!r}. It repeats an earlier key or section; keep one."
    fix = next((fix for pattern, fix in _LIKELY_SLIPS if re.search(pattern, line)), "")
    return f" The line is {line!r}. {fix}".rstrip()


def as_toml(settings: Settings) -> str:
    """Complete settings as a file to edit, with each key's unit and meaning beside it."""
    lines = ["# A Lurker profile, in metres, seconds and degrees.", ""]
    lines += [_assignment(name, settings[name]) for name in NAMES]
    for section in SECTIONS:
        lines += _table(section, section, settings[section])
    for name, keys in settings[ATTACKS].items():
        lines += _table(f"{ATTACKS}.{_key(name)}", "attack", keys)
    if settings[CUSTOM]:
        lines += ["", f"[{CUSTOM}]", *(_assignment(*item) for item in settings[CUSTOM].items())]
    # Plain ASCII comments survive being redirected to a file on any console.
    return "\n".join(lines).replace("# m/s²", "# m/s^2") + "\n"


def _table(title: str, section: str, values: Settings) -> list[str]:
    lines = ["", f"[{title}]"]
    for name, key in keys_of(section).items():
        note = ": ".join(part for part in (key.unit, key.about) if part)
        lines.append(f"{_assignment(name, values[name]):{_COMMENT_COLUMN}} # {note}")
    return lines


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _literal(name)


def _assignment(name: str, value: Any) -> str:
    key = _key(name)
    return f"# {key} =" if value is None else f"{key} = {_literal(value)}"


def _literal(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(_assignment(*item) for item in value.items())}}}"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_literal, value))}]"
    if isinstance(value, str):
        quoted = json.dumps(value, ensure_ascii=False)
        return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in quoted)
    return json.dumps(value)
