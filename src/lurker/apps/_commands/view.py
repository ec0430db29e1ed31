"""``lurker view``"""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lurker._checks import number
from lurker._errors import BadFileError, BadValueError, LurkerError
from lurker.apps._display import why_no_window

if TYPE_CHECKING:
    from lurker.apps._viewer._viewer import Viewer

_ENDINGS = (".png", ".gif", ".jpg", ".jpeg", ".bmp")
_DELAY = 80  # milliseconds for each frame of a GIF
_MOST_PIXELS = 1e9  # in all of a GIF's frames, which are held in memory
_PICTURE = "Pictures"


def view(
    file: Annotated[Path, typer.Argument(metavar="RECORDING", help="What record() wrote.")],
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep up with a game that is recording to it.")
    ] = False,
    at: Annotated[float | None, typer.Option(help="Start at this time, in seconds.")] = None,
    enemy: Annotated[int | None, typer.Option(metavar="ID", help="Inspect this body.")] = None,
    graph: Annotated[
        bool, typer.Option("--graph", help="Show that enemy's brain, in place of the map.")
    ] = False,
    find: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Go to a state, node, event or note.")
    ] = None,
    span: Annotated[
        float | None, typer.Option(help="Follow that body, showing this many metres across.")
    ] = None,
    storey: Annotated[float | None, typer.Option(help="In 3D, the height of a floor.")] = None,
    side: Annotated[bool, typer.Option("--side", help="In 3D, look from the side.")] = False,
    layers: Annotated[str | None, typer.Option(help="What to draw, with commas between.")] = None,
    speed: Annotated[float, typer.Option(help="How much faster than life it plays.")] = 1.0,
    y_up: Annotated[bool, typer.Option("--y-up", help="Draw a 2D level as Arcade does.")] = False,
    image: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a PNG or a GIF.", rich_help_panel=_PICTURE),
    ] = None,
    seconds: Annotated[
        float, typer.Option(help="How much of the game a GIF covers.", rich_help_panel=_PICTURE)
    ] = 10.0,
    size: Annotated[
        str, typer.Option(metavar="WxH", help="In pixels.", rich_help_panel=_PICTURE)
    ] = "1024x640",
    bare: Annotated[
        bool, typer.Option("--bare", help="Leave out the panels.", rich_help_panel=_PICTURE)
    ] = False,
) -> None:
    """Look through a recording, and see what each enemy was thinking."""
    number(speed, "--speed", above=0, most=1000)
    number(seconds, "--seconds", above=0, most=1e9)
    if span is not None and enemy is None:
        raise BadValueError("--span follows a body: name one with --enemy ID.")
    if image and image.suffix.lower() not in _ENDINGS:
        raise BadFileError(f"{image}: a picture's name must end in .png, .gif, .jpg or .bmp.")
    if image and follow:
        raise BadValueError("--follow needs the window: leave out it or --image.")
    if side and storey is not None:
        raise BadValueError("--side shows every storey: leave out it or --storey.")
    sides = _sides(size)
    if follow and (reason := why_no_window("The viewer's window")):
        raise LurkerError(f"There is no display ({reason}), and --follow needs one.")

    from lurker.apps._viewer._following import awaited
    from lurker.apps._viewer._viewer import Viewer
    from lurker.debug._recording._drawing import DEFAULT_LAYERS
    from lurker.debug._recording._playback import Playback

    recording = awaited(file) if follow else Playback(file)
    names = DEFAULT_LAYERS if layers is None else re.findall(r"[^\s,]+", layers)

    def viewer_of(field: tuple[int, int]) -> Viewer:
        viewer = Viewer(recording, field, names, y_up)
        viewer.speed, viewer.watching = speed, follow
        if side and recording.level.up is None:
            raise BadValueError("--side is for 3D levels, and this one is 2D.")
        if side:
            viewer.turn()
        _point(viewer, at, enemy, span, storey)
        if find is not None:
            _find(viewer, find)
        if graph:
            viewer.show_graph()
        if at is None and find is None and not image:
            (viewer.go_live if follow else viewer.play)()
        return viewer

    if image:
        from lurker.apps._viewer._pictures import field_of

        _write(
            viewer_of(field_of(sides, (enemy is not None or graph) and not bare, not bare)),
            image,
            sides,
            seconds,
        )
    elif reason := why_no_window("The viewer's window"):
        raise LurkerError(f"There is no display ({reason}). Add --image FILE for a PNG or a GIF.")
    else:
        from lurker.apps._viewer._window import watch

        watch(viewer_of, file.name)


def _sides(size: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4})\s*[x×,]\s*(\d{1,4})", size.strip().lower())
    if not (found and 480 <= int(found[1]) <= 4096 and 240 <= int(found[2]) <= 4096):
        raise BadValueError(f"--size must be like 1024x640, from 480x240 to 4096x4096, not {size}.")
    return int(found[1]), int(found[2])


def _point(
    viewer: Viewer, at: float | None, enemy: int | None, span: float | None, storey: float | None
) -> None:
    recording = viewer.recording
    if at is not None and not recording.start - 0.01 <= number(at, "--at") <= recording.end + 0.01:
        raise BadValueError(
            f"--at {at:g} is outside the recording, which runs from {recording.start:.2f} to "
            f"{recording.end:.2f} s."
        )
    if enemy is not None and enemy not in recording.names:
        known = ", ".join(map(recording.name, list(viewer.moment.enemies)[:12])) or "none"
        raise BadValueError(
            f"--enemy: nothing has the id {enemy}. At the start there are: {known}."
        )
    if storey is not None and recording.level.up is None:
        raise BadValueError("--storey is for 3D levels, and this one is 2D.")
    viewer.choose(enemy)
    if span is not None:
        across = number(span, "--span", least=1, most=1e6) * recording.level.units_per_metre
        viewer.view, viewer.following = replace(viewer.view, zoom=viewer.size[0] / across), True
    viewer.cut = None if storey is None else number(storey, "--storey")
    viewer.seek(recording.start if at is None else at)


def _find(viewer: Viewer, words: str) -> None:
    viewer.search(words)
    found = next((each for each in viewer.events if each.time >= viewer.time), None)
    if found is None:
        raise BadValueError(f"--find: nothing from {viewer.time:.2f} s on has the words {words!r}.")
    viewer.seek(found.time)
    if viewer.chosen is None and found.ids:
        viewer.choose(found.ids[0])


def _write(viewer: Viewer, path: Path, sides: tuple[int, int], seconds: float) -> None:
    from lurker.apps._viewer._pictures import Camera
    from lurker.debug._picture_file import save_picture

    if path.suffix.lower() != ".gif":
        save_picture(Camera(viewer, sides).still(), path)
        print(f"Wrote {path}: the moment at {viewer.moment.time:.2f} s.")
        return
    start, end = viewer.time, min(viewer.time + seconds, viewer.recording.end)
    frames = max(round((end - start) / viewer.speed * 1000 / _DELAY), 1)
    if frames * sides[0] * sides[1] > _MOST_PIXELS:
        raise BadValueError(
            f"That GIF would have {frames} frames, which is too many at this size. "
            "Lower --seconds or --size, or raise --speed."
        )
    Camera(viewer, sides).film(path, frames, _DELAY)
    print(f"Wrote {path}: {start:.2f} to {end:.2f} s, in {frames} frames.")
