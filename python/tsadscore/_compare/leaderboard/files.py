"""Saved boards and checkpoints: a line of JSON that describes the board, then one for each pair."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from .encoding import FORMAT, VERSION, decode_header, decode_pair, encode_header, encode_pair
from .records import Cell, Pair, Records, SeriesInfo, are_runs_of_one_detector
from .schedule import Schedule

FilePath = str | os.PathLike[str]
_DAMAGE = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


def save(records: Records, path: FilePath) -> None:
    # In the order of the rows, not that in which threads finished, so that equal boards save alike.
    hidden = (Pair(name, None, series) for name in records.baselines for series in records.series)
    pairs = dict.fromkeys([*records.pairs(), *(pair for pair in hidden if pair in records.cells)])
    lines = (encode_pair(pair, records.cells[pair]) for pair in pairs)
    _replace(_as_path(path, "path"), map(_line, [encode_header(records, len(pairs)), *lines]))


def load(path: FilePath) -> Records:
    return _read(_as_path(path, "path"))[0]


class Checkpoint:
    """Gives ``records`` the pairs that an earlier call finished, and keeps those of this one."""

    def __init__(self, path: FilePath, records: Records, schedule: Schedule) -> None:
        file = _as_path(path, "checkpoint")
        header = encode_header(records, n_pairs=0)  # refuses names that cannot be saved
        if not file.exists() or not file.stat().st_size:
            _replace(file, [_line(header)])
        earlier, whole_bytes = _read(file)
        _check_same_call(earlier, records, file)
        records.cells |= _reusable(earlier, records, schedule, file)
        joint = _of_both_calls(earlier, records, file)
        os.truncate(file, whole_bytes)
        if joint != earlier:
            lines = file.read_bytes().partition(b"\n")[2]
            _replace(file, [_line(encode_header(joint, n_pairs=0)), lines])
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


def _replace(file: Path, lines: Iterable[bytes]) -> None:
    """At every moment the file is either as it was, or complete."""
    draft = file.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.writelines(lines)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    except OSError as error:
        if error.filename is None:
            raise
        raise OSError(error.errno, error.strerror, str(file)) from None  # not the draft's name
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
    for key, info in records.metrics.items():
        if info.function and earlier.metrics.get(key, info) != info:
            raise _another_call(file, f"another function for {key!r}, or another version of Python")
    if earlier.metrics != records.metrics:
        raise _another_call(file, f"other metrics, under the keys {list(earlier.metrics)}")
    if (earlier.seed, earlier.baselines) != (records.seed, records.baselines):
        raise _another_call(file, f"seed={earlier.seed} and baseline={bool(earlier.baselines)}")
    for series in earlier.series | records.series:
        if not _may_be_same(earlier.series.get(series), records.series.get(series)):
            raise _another_call(
                file,
                f"other series, labels, windows, data sets or scored rows, as at {series!r}",
            )


def _may_be_same(earlier: SeriesInfo | None, now: SeriesInfo | None) -> bool:
    """Labels that could not be read say nothing about their series."""
    if earlier and now and (earlier.is_unreadable or now.is_unreadable):
        return earlier.dataset == now.dataset
    return earlier == now


def _reusable(
    earlier: Records, records: Records, schedule: Schedule, file: Path
) -> dict[Pair, Cell]:
    """The earlier cells that this call would give too."""
    cells = {}
    for pair, cell in earlier.cells.items():
        is_wanted = pair.run in records.runs.get(pair.detector, ()) and pair not in records.cells
        if is_wanted and cell.error is None:
            if cell.threshold != schedule.setting(pair):
                raise _another_call(file, f"the threshold {cell.threshold} for {pair.detector!r}")
            # A failure on one series leaves others without a donor, or with another.
            if cell.donor == schedule.donor_of(pair):
                cells[pair] = cell
    return cells


def _of_both_calls(earlier: Records, records: Records, file: Path) -> Records:
    """``earlier``, with the runs that this call adds and the labels that only it could read."""
    runs = dict(earlier.runs)
    for name, own in records.runs.items():
        runs[name] = list(dict.fromkeys(runs.get(name, []) + own))
        if not are_runs_of_one_detector(runs[name]):
            before = "no list of runs" if None in earlier.runs[name] else "a list of runs"
            raise _another_call(file, f"{before} for {name!r}")
    series = {
        name: records.series[name] if info.is_unreadable else info
        for name, info in earlier.series.items()
    }
    order = sorted(runs, key=records.baselines.__contains__)
    return replace(earlier, runs={name: runs[name] for name in order}, series=series)


def _another_call(file: Path, difference: str) -> ValueError:
    return ValueError(
        f"the checkpoint {file} is of a call with {difference}. Repeat that call, or use a new file"
    )
