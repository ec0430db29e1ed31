"""The API reference, made from the docstrings. Run this to write it."""

import ast
import enum
import functools
import inspect
import itertools
import re
import sys
import textwrap

import surface
from support import ROOT

PAGE = ROOT / "docs" / "reference.md"
HEAD = """# API reference

Every public name, from its docstring. For profile keys run `lurker profile guard`, and for a
command's flags `lurker COMMAND --help`.
"""


def markdown(doc):
    """A docstring's sections become lists, and its examples become blocks."""
    blocks = []
    for block in re.split(r"\n\n(?! )", inspect.cleandoc(doc or "")):
        title, _, rest = block.partition("\n")
        if title in ("Args:", "Attributes:", "Raises:", "Returns:"):
            entries = re.split(r"\n(?! )", textwrap.dedent(rest))
            lead = "Raises " if title == "Raises:" else ""
            lines = (re.sub(r"^([\w*, ]+):", r"`\1`:", " ".join(each.split())) for each in entries)
            blocks.append("\n".join(f"- {lead}{line}" for line in lines))
        elif "::\n" in block:
            text, code = block.split("::\n", 1)
            blocks += [f"{text}:"] if text.strip() else []
            blocks.append(f"```python skip\n{textwrap.dedent(code).strip()}\n```")
        else:
            blocks.append(f"```pycon\n{block}\n```" if block.startswith(">>>") else block)
    return re.sub(r"(?<!`)``(?!`)", "`", "\n\n".join(blocks))


@functools.cache
def notes_in(module_name):
    """The docstring under each of a module's assignments, by the name that is assigned."""
    notes, body = {}, ast.parse(inspect.getsource(sys.modules[module_name])).body
    for line, following in itertools.pairwise(body):
        if isinstance(line, ast.Assign | ast.AnnAssign) and isinstance(following, ast.Expr):
            target = line.targets[0] if isinstance(line, ast.Assign) else line.target
            notes[ast.unparse(target)] = getattr(following.value, "value", None)
    return notes


def doc_of(package, name, value):
    """A constant's docstring stands under it, in the module from which its package takes it."""
    for line in ast.parse(inspect.getsource(sys.modules[package])).body:
        taken = isinstance(line, ast.ImportFrom) and any(each.name == name for each in line.names)
        if taken and (note := notes_in(line.module).get(name)):
            return note
    return getattr(value, "__dict__", {}).get("__doc__")


def call(function):
    parts, starred = [], False
    for each in surface.parameters(function):
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        if each.kind is each.KEYWORD_ONLY and not starred:
            parts.append("*")
        starred |= bool(stars) or each.kind is each.KEYWORD_ONLY
        default = "" if each.default is each.empty else f"={surface.shown(each.default)}"
        parts.append(f"{stars}{each.name}{default}")
    return f"({', '.join(parts)})"


def class_entry(name, kind):
    is_enum = issubclass(kind, enum.Enum)
    made = call(kind) if not is_enum and surface.is_made_by_users(kind) else ""
    yield f"### {name}"
    if made:
        yield f"`{name}{made}`"
    yield markdown(kind.__doc__)
    if is_enum:
        yield ", ".join(f"`{each.name}` = `{each.value!r}`" for each in kind)
        return
    fields = [key for key, member in surface.members(kind).items() if member is None]
    if not made and (untold := [key for key in fields if f" {key}: " not in kind.__doc__]):
        yield f"{'Other fields' if untold != fields else 'Fields'}: `{'`, `'.join(untold)}`."
    for key, member in surface.members(kind).items():
        if member is None or key.startswith("_"):
            continue
        settable = " (settable)" if getattr(member, "fset", None) else ""
        takes = call(member) if inspect.isfunction(member) else ""
        yield f"**`{key}{takes}`**{settable}: {markdown(member.__doc__)}"


def text():
    parts = [HEAD.strip()]
    for module in surface.MODULES:
        parts.append(f"## {module}")
        for name, value in surface.exported(module).items():
            if inspect.isclass(value):
                parts += class_entry(name, value)
            elif inspect.isfunction(value):
                parts += [f"### {name}", f"`{name}{call(value)}`", markdown(value.__doc__)]
            else:
                parts += [f"### {name}", markdown(doc_of(module, name, value))]
    return "\n\n".join(filter(None, parts)) + "\n"


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8", newline="\n")
