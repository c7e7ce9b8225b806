"""The folder of Parquet files, which is also the record of what has been done.

A video's pieces gather in a folder under `_partial`, which readers pass over. When all are there,
that folder moves up. So the dataset holds each video wholly or not at all.
"""

import contextlib
import fcntl
import hashlib
import itertools
import json
import os
import re
import shutil
import stat
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from . import _native
from ._engine import printable
from ._errors import ArgumentError, DataError, UnsupportedError, WriteError
from ._field import PART_MODES, ROW, MotionField, columns_of

_VERSION = 2
_ROWS_PER_GROUP = 1 << 20
_NAMES = pa.dictionary(pa.int8(), pa.string())
_SCHEMA = pa.schema(
    [
        ("file", pa.dictionary(pa.int32(), pa.string())),
        *(
            (name, _NAMES if name == "part_mode" else pa.from_numpy_dtype(ROW[name]))
            for name in ROW.names or ()
        ),
    ]
)


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A name to write to. Only a whole file, safely on disk, ever has the name `path`."""
    output = _native.Output(os.fsencode(path))
    try:
        working = Path(os.fsdecode(output.path()))
        yield working
        with working.open("rb") as file:
            os.fsync(file.fileno())
        output.publish()
    finally:
        output.discard()


@contextlib.contextmanager
def _writing(path: Path, schema: Any) -> Iterator[Any]:
    with (
        _replacing(path) as working,
        working.open("wb") as file,
        pq.ParquetWriter(file, schema, compression="zstd") as writer,
    ):
        yield writer


def _write_json(path: Path, content: object) -> None:
    with _replacing(path) as working:
        working.write_text(json.dumps(content))


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _column_value(video: str) -> str:
    """Parquet's text is UTF-8. A path that is not becomes a file: URI, which no path looks like."""
    try:
        return os.fsencode(video).decode()
    except UnicodeDecodeError:
        return Path(video).as_uri()


def write_piece(path: Path, video: str, fields: Iterable[MotionField]) -> None:
    name = pa.array([_column_value(video)])
    modes = pa.array(PART_MODES.tolist())

    def batch_of(field: MotionField) -> Any:
        columns: dict[str, Any] = {
            column: values.astype("i1" if column == "part_mode" else ROW[column])
            for column, values in columns_of(field).items()
        }
        columns["part_mode"] = pa.DictionaryArray.from_arrays(columns["part_mode"], modes)
        file = pa.DictionaryArray.from_arrays(np.zeros(len(columns["x"]), np.int32), name)
        return pa.record_batch([file, *columns.values()], schema=_SCHEMA)

    with _writing(path, _SCHEMA) as writer:
        group, rows = [], 0
        for batch in itertools.chain(map(batch_of, fields), [None]):
            if batch is not None:
                group.append(batch)
                rows += batch.num_rows
            if rows >= (1 if batch is None else _ROWS_PER_GROUP):
                writer.write_table(pa.Table.from_batches(group).combine_chunks())
                group, rows = [], 0


def _add_confidence(folder: Path) -> None:
    """Version 1 lacks that column, and readers take a dataset's columns from one of its files."""
    for path in folder.glob("[!_]*/*[0-9].parquet"):
        with path.open("rb") as source:
            try:
                old = pq.ParquetFile(source)
            except pa.ArrowInvalid as error:
                raise DataError(
                    f"{printable(path)} is damaged: delete it, and run again"
                ) from error
            if "confidence" in old.schema_arrow.names:
                continue
            column = _SCHEMA.field("confidence")
            with _writing(path, old.schema_arrow.append(column)) as writer:
                for rows in map(old.read_row_group, range(old.num_row_groups)):
                    writer.write_table(rows.append_column(column, pa.nulls(len(rows), column.type)))


@contextlib.contextmanager
def claimed(folder: Path, options: Mapping[str, str]) -> Iterator[None]:
    """Keeps other runs out, and rows that were found with other options."""
    folder.mkdir(parents=True, exist_ok=True)
    name = printable(folder)
    record, lock_path = folder / "_blockwarp.json", folder / "_lock"
    if not lock_path.exists() and not record.exists() and any(folder.iterdir()):
        raise ArgumentError(f"{name} holds other files: name a new or empty folder")
    with lock_path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise WriteError(f"another run is writing {name}") from None
        except OSError:
            pass  # Some network file systems have no locks.
        wanted = {"version": _VERSION, "options": dict(options)}
        videos = itertools.chain(folder.glob("*/_video.json"), folder.glob("_partial/*"))
        if not record.exists() or not any(videos):
            _write_json(record, wanted)
        if _read_json(record) == wanted | {"version": 1}:
            _add_confidence(folder)
            _write_json(record, wanted)
        if (found := _read_json(record)) != wanted:
            raise ArgumentError(f"{name} was written with {found}, not {wanted}: name another")
        yield


class Entry:
    """One video's part of the dataset."""

    def __init__(self, dataset: Path, video: str) -> None:
        self.video = video
        # A leading '_' or '.' would hide the folder, and an '=' make it a partition.
        stem = re.sub(r"[^A-Za-z0-9]+", "-", Path(video).name).strip("-")[:60]
        name = f"{stem}-{hashlib.sha256(os.fsencode(video)).hexdigest()[:16]}"
        self._whole, self._partial = dataset / name, dataset / "_partial" / name
        status = os.stat(video)
        if not stat.S_ISREG(status.st_mode):  # A worker would wait for good on a named pipe.
            raise UnsupportedError(f"cannot read {printable(video)}: it is not a regular file")
        file = _column_value(video)
        self._source = {"file": file, "bytes": status.st_size, "modified": status.st_mtime_ns}
        self.starts: list[int] = []  # Each piece's first frame; none until it is planned.

    def _record_in(self, folder: Path) -> dict[str, Any]:
        """Empty if the video has changed since."""
        record = _read_json(folder / "_video.json") or {}
        return record if record.get("source") == self._source else {}

    def _write_record(self, *, damaged: bool) -> None:
        record = {"source": self._source, "starts": self.starts, "damaged": damaged}
        _write_json(self._partial / "_video.json", record | {"blockwarp": _native.version()})

    @staticmethod
    def _name(start: int) -> str:
        return f"{start:010}.parquet"

    def is_whole(self) -> bool:
        starts = self._record_in(self._whole).get("starts", [])
        return bool(starts) and all((self._whole / self._name(s)).exists() for s in starts)

    def is_damaged(self) -> bool:
        return bool(self._record_in(self._whole).get("damaged"))

    def mark_damaged(self) -> None:
        self._write_record(damaged=True)

    def reopen(self) -> None:
        """Keeps the pieces that are there, unless the video or the release has changed since."""
        self._partial.parent.mkdir(exist_ok=True)
        if self._whole.exists():
            shutil.rmtree(self._partial, ignore_errors=True)
            self._whole.rename(self._partial)
        record = self._record_in(self._partial)
        self.starts = record["starts"] if record.get("blockwarp") == _native.version() else []

    def plan(self, starts: list[int]) -> None:
        if starts != self.starts:
            if self._partial.exists():
                shutil.rmtree(self._partial)
            self._partial.mkdir()
            self.starts = starts
            self._write_record(damaged=False)

    def piece(self, start: int) -> Path:
        return self._partial / self._name(start)

    def publish(self) -> None:
        if missing := [path for path in map(self.piece, self.starts) if not path.exists()]:
            raise WriteError(f"{printable(missing[0])} is missing: do all machines share it?")
        self._partial.rename(self._whole)
