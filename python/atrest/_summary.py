"""What a batch tells of each scene, and its summary.csv."""

from collections.abc import Sequence
from ctypes import byref, sizeof
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from ._fit import Result
from ._library import call, encode, library
from ._structs import AtrestOutcome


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
  doubtful: int | None = None
  """How many of its objects are."""


def describe(scene: Outcome, result: Result) -> Outcome:
  row = AtrestOutcome(size=sizeof(AtrestOutcome))
  library.atrest_result_outcome(result._pointer, byref(row))
  names = "objects", "worst_fit", "worst_drift", "doubtful"
  figures = {name: getattr(row, name) for name in names}
  message = row.message.decode(errors="replace")
  return replace(scene, status=row.status.decode(), message=message, **figures)


def save_summary(outcomes: Sequence[Outcome], folder: Path) -> None:
  """Writes summary.csv. With no outcomes, it only makes the folder and checks it."""
  rows = (AtrestOutcome * len(outcomes))()
  for row, outcome in zip(rows, outcomes, strict=True):
    row.size = sizeof(row)
    for name, value in asdict(outcome).items():
      is_text = isinstance(value, str | Path)
      limit = AtrestOutcome.message.size if name == "message" else None
      setattr(row, name, encode(value)[:limit] if is_text else value or 0)
  call(library.atrest_save_summary, rows, len(rows), encode(folder))
