"""Keeping each run as it finishes, so that an interruption loses none."""

from __future__ import annotations

import contextlib
import dataclasses
import json
from collections.abc import Iterable
from pathlib import Path

import msgspec

from lurker._errors import BadFileError
from lurker._storage import MEGABYTE, read_bytes, write_bytes
from lurker.playtest._run import Run

_HEADER = b'{"format": "lurker-journal", "version": 1}\n'
_LARGEST = 2048 * MEGABYTE


class Journal:
    """A file with a line of JSON for each run, keyed by a hash of all its inputs but the seed.

    After a change to the scenario, the bot or Lurker the hash differs, so old runs are not reused.
    """

    def __init__(self, file: Path | None) -> None:
        self._file = file
        self.runs: dict[tuple[str, int], Run] = {}
        if file is None:
            return
        if not file.exists() or not (data := read_bytes(file, _LARGEST)):
            write_bytes(file, data := _HEADER)
        header, *lines = data.splitlines()
        if header != _HEADER.strip():
            raise BadFileError(
                f"{file}: this is not a playtest journal that this Lurker reads, so it is left "
                "alone. Name a new file."
            )
        decoder = msgspec.json.Decoder(tuple[str, Run])
        for line in lines:
            # A line that a crash cut short is played again.
            with contextlib.suppress(msgspec.MsgspecError, UnicodeDecodeError):
                key, run = decoder.decode(line)
                self.runs[key, run.seed] = run
        if not data.endswith(b"\n"):
            self._append(b"\n")

    def add(self, key: str, runs: Iterable[Run]) -> None:
        """Keep runs that have just finished."""
        for run in runs:
            self.runs[key, run.seed] = run
            self._append(json.dumps([key, dataclasses.asdict(run)]).encode() + b"\n")

    def _append(self, data: bytes) -> None:
        if self._file is None:
            return
        try:
            with self._file.open("ab") as stream:
                stream.write(data)
        except OSError as error:
            raise BadFileError(f"{self._file}: cannot be written ({error.strerror}).") from None
