"""What a batch tells of each scene, and its summary.csv."""

import csv
import os
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from ._errors import OutputError


@dataclass(frozen=True)
class Outcome:
  """What became of one scene: a row of summary.csv."""

  name: str
  """The folder of its results, within the batch's."""
  manifest: Path
  status: Literal["at_rest", "not_at_rest", "error"] = "error"
  objects: int | None = None
  worst_fit: float | None = None
  worst_drift: float | None = None
  seconds: float = 0
  reused: bool = False
  """An earlier run had finished it."""
  message: str = ""
  """The error, or why the first object that does not rest fails."""


def describe(scene: Outcome, report: dict[str, Any]) -> Outcome:
  objects = report["objects"]
  faults = (f'"{o["name"]}" is not at rest: {o["reason"]}' for o in objects if o["reason"])
  return replace(
    scene,
    status="at_rest" if report["at_rest"] else "not_at_rest",
    objects=len(objects),
    worst_fit=max(o["fit"] or 0.0 for o in objects),
    worst_drift=max(o["drift"] or 0.0 for o in objects),
    message=next(faults, ""),
  )


def prepare_folder(folder: Path) -> None:
  """Makes the folder, so that one that cannot be written stops a batch at its start."""
  try:
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
  except OSError as error:
    raise OutputError(f"{folder}: cannot write: {error.strerror}") from None


def _cell(value: object) -> object:
  if isinstance(value, float):
    return f"{value:.6g}"
  # Without the apostrophe, a spreadsheet would see a formula.
  return f"'{value}" if str(value).startswith(tuple("=+-@\t\r")) else value


def _row(outcome: Outcome) -> dict[str, object]:
  row = {name: _cell(value) for name, value in asdict(outcome).items()}
  return row | {"seconds": f"{outcome.seconds:.3f}", "reused": str(outcome.reused).lower()}


def save_summary(outcomes: Sequence[Outcome], folder: Path) -> None:
  """Writes summary.csv, whole or not at all."""
  draft = folder / f".summary-{os.getpid()}.csv"
  try:
    with draft.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
      writer = csv.DictWriter(file, [field.name for field in fields(Outcome)], lineterminator="\n")
      writer.writeheader()
      writer.writerows(map(_row, outcomes))
    draft.replace(folder / "summary.csv")
  except OSError as error:
    raise OutputError(f"{folder}: cannot write summary.csv: {error.strerror}") from None
  finally:
    draft.unlink(missing_ok=True)
