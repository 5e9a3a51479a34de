"""Saved boards and checkpoints: a line of JSON that describes the board, then one for each pair."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from .encoding import FORMAT, VERSION, decode_header, decode_pair, encode_header, encode_pair
from .records import Cell, Pair, Records

FilePath = str | os.PathLike[str]
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


def save(records: Records, path: FilePath) -> None:
    # In the order of the rows, not that in which threads finished, so that equal boards save alike.
    hidden = (Pair(name, None, series) for name in records.baselines for series in records.series)
    pairs = dict.fromkeys([*records.pairs(), *(pair for pair in hidden if pair in records.cells)])
    lines = (encode_pair(pair, records.cells[pair]) for pair in pairs)
    _replace(_as_path(path, "path"), [encode_header(records, len(pairs)), *lines])


def load(path: FilePath) -> Records:
    return _read(_as_path(path, "path"))[0]


class Checkpoint:
    """Gives ``records`` the pairs that an earlier call finished, and keeps those of this one."""

    def __init__(
        self, path: FilePath, records: Records, setting: Callable[[Pair], str | None]
    ) -> None:
        file = _as_path(path, "checkpoint")
        header = encode_header(records, n_pairs=0)  # refuses names that cannot be saved
        if not file.exists() or not file.stat().st_size:
            _replace(file, [header])
        earlier, whole_bytes = _read(file)
        _check_same_call(earlier, records, file)
        for pair, cell in earlier.cells.items():
            if cell.error is None and pair.run in records.runs.get(pair.detector, ()):
                if cell.threshold != setting(pair):
                    raise _another_call(
                        file, f"the threshold {cell.threshold} for {pair.detector!r}"
                    )
                records.cells[pair] = cell
        os.truncate(file, whole_bytes)
        self._file = file.open("ab")
        for pair, cell in records.cells.items():
            if pair not in earlier.cells:
                self.add(pair, cell)

    def add(self, pair: Pair, cell: Cell) -> None:
        self._file.write(_line(encode_pair(pair, cell)))
        self._file.flush()

    def __enter__(self) -> Checkpoint:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


def _as_path(path: Any, name: str) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be the path of a file, not {type(path).__name__}")
    return Path(path).resolve()


def _line(value: dict[str, Any]) -> bytes:
    return json.dumps(value, allow_nan=False).encode() + b"\n"


def _replace(file: Path, lines: Iterable[dict[str, Any]]) -> None:
    """At every moment the file is either as it was, or complete."""
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.writelines(map(_line, lines))
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _read(file: Path) -> tuple[Records, int]:
    """The records, and the bytes in whole lines. A last line that was torn off is left out."""
    with file.open("rb") as stream:
        first = stream.readline()
        header, whole_bytes, number = _read_header(first, file), len(first), 1
        try:
            records = decode_header(header)
            for line in stream:
                if not line.endswith(b"\n"):
                    break
                number, whole_bytes = number + 1, whole_bytes + len(line)
                pair, cell = decode_pair(json.loads(line), records)
                records.cells[pair] = cell  # a failed pair may have been tried again
                is_new = pair.run not in records.runs.get(pair.detector, ())
                if is_new and pair.detector not in records.baselines:
                    records.runs.setdefault(pair.detector, []).append(pair.run)
            if len(records.cells) < header["n_pairs"]:
                raise ValueError(f"it ends after {len(records.cells)} of {header['n_pairs']} pairs")
        except _DAMAGE as error:
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(f"{file} is damaged at line {number} ({cause})") from error
    return records, whole_bytes


def _read_header(line: bytes, file: Path) -> dict[str, Any]:
    try:
        header: dict[str, Any] = json.loads(line)
        is_ours, version = header["format"] == FORMAT and line.endswith(b"\n"), header["version"]
    except _DAMAGE:
        is_ours = False
    if not is_ours:
        raise ValueError(f"{file} is not a saved leaderboard, or its first line is damaged")
    if version != VERSION:
        raise ValueError(
            f"{file} has format version {version!r}, and this tsadscore reads version {VERSION}. "
            "Upgrade tsadscore to open it."
        )
    return header


def _check_same_call(earlier: Records, records: Records, file: Path) -> None:
    if earlier.metrics != records.metrics:
        raise _another_call(file, f"other metrics, under the keys {list(earlier.metrics)}")
    if (earlier.seed, earlier.baselines) != (records.seed, records.baselines):
        raise _another_call(file, f"seed={earlier.seed} and baseline={bool(earlier.baselines)}")
    for series in earlier.series | records.series:
        if earlier.series.get(series) != records.series.get(series):
            raise _another_call(
                file,
                f"other series, labels, windows, data sets or scored rows, as at {series!r}",
            )


def _another_call(file: Path, difference: str) -> ValueError:
    return ValueError(
        f"the checkpoint {file} is of a call with {difference}. Repeat that call, or use a new file"
    )
