"""Testing any model's free bodies."""

import json
from ctypes import byref
from functools import cached_property
from typing import Any, Unpack

import mujoco

from ._fit import Result
from ._handle import Handle
from ._library import PathLike, call, encode, library
from ._options import ValidateOptions, validate_struct
from ._relay import Progress, Relay


class Validation(Handle):
  """The outcome of the suites, as `validate` returns it."""

  def __init__(self) -> None:
    super().__init__(library.atrest_validation_free)

  @property
  def passed(self) -> bool:
    """Whether some check applied, and none failed."""
    return bool(library.atrest_validation_passed(self._pointer))

  @property
  def summary(self) -> str:
    """The verdict, with each failure's body, time and cause, as lines of text."""
    return str(library.atrest_validation_summary(self._pointer), errors="replace")

  @cached_property
  def report(self) -> dict[str, Any]:
    """The contents of report.json."""
    return dict(json.loads(library.atrest_validation_report(self._pointer)))

  def save(self, folder: PathLike) -> None:
    """Writes what `atrest validate` does, whole or not at all."""
    call(library.atrest_validation_save, self._pointer, encode(folder))

  def __repr__(self) -> str:
    return f"<atrest.Validation: passed={self.passed}>"


def validate(
  model: mujoco.MjModel | mujoco.MjSpec | Result | PathLike,
  *,
  progress: Progress | None = None,
  **options: Unpack[ValidateOptions],
) -> Validation:
  """Runs the settle, drop, slide and step suites on a model, or on a file that MuJoCo loads."""
  struct = validate_struct(options)
  if isinstance(model, Result):
    model = model.spec
  if isinstance(model, mujoco.MjSpec):
    model = model.compile()
  if isinstance(model, mujoco.MjModel):
    function, source = library.atrest_validate_model, model._address
  else:
    function, source = library.atrest_validate_file, encode(model)
  validation = Validation()
  with Relay(progress) as relay:
    struct.progress = relay.on_progress
    call(function, source, byref(struct), byref(validation._pointer))
  return validation
