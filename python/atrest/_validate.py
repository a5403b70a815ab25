"""Testing any model's free bodies."""

import json
from ctypes import byref, c_char_p, c_void_p, cast
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from . import _structs
from ._errors import InputError
from ._fit import Result
from ._handle import Handle
from ._keywords import ValidateOptions
from ._library import MUJOCO_VERSION, PathLike, call, encode, library
from ._mujoco import copy_spec, users_mujoco
from ._options import VALIDATE
from ._relay import Progress, Relay
from ._variant import Variant

if TYPE_CHECKING:
  import mujoco

  Validated: TypeAlias = mujoco.MjModel | mujoco.MjSpec | Result | Variant | PathLike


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


def _as_text(xml: bytes, assets: dict[str, bytes], folder: str) -> tuple[Any, ...]:
  """The call for a model's XML. Its table of assets keeps their bytes alive."""
  files = [
    _structs.AtrestFile(encode(path), cast(c_char_p(data), c_void_p), len(data))
    for path, data in assets.items()
  ]
  table = (_structs.AtrestFile * len(files))(*files)
  return library.atrest_validate_xml, xml, table, len(files), encode(folder) or None


def _spec_as_text(spec: "mujoco.MjSpec") -> tuple[Any, ...]:
  copy = copy_spec(spec)
  # XML cannot hold a texture's pixels, as those of a decoded manifest, and no suite needs them.
  for texture in copy.textures:
    if len(texture.data):
      texture.data = b""
      texture.builtin = users_mujoco().mjtBuiltin.mjBUILTIN_FLAT
  copy.compile()
  return _as_text(copy.to_xml().encode(), dict(spec.assets), spec.modelfiledir)


def _call_for(model: "Validated") -> tuple[Any, ...]:
  """The library's function for this form of model, and its first arguments."""
  # `spec` is in the instance's dictionary once it was asked for, and may have been edited since.
  if isinstance(model, Result | Variant) and "spec" not in vars(model):
    return _as_text(model._xml, model._assets, "")
  source: Any = model.spec if isinstance(model, Result | Variant) else model
  theirs = users_mujoco()
  if theirs is None or not isinstance(source, theirs.MjSpec | theirs.MjModel):
    return library.atrest_validate_file, encode(source)
  if theirs.mj_versionString() == MUJOCO_VERSION:
    compiled = source.compile() if isinstance(source, theirs.MjSpec) else source
    address = c_void_p(compiled._address)
    vars(address)["owner"] = compiled  # keeps it alive for the call
    return library.atrest_validate_model, address
  if isinstance(source, theirs.MjSpec):
    return _spec_as_text(source)
  raise InputError(
    f"atrest runs on its own MuJoCo {MUJOCO_VERSION}, which cannot read an MjModel of MuJoCo "
    f"{theirs.mj_versionString()}; give the MjSpec or the path that it was compiled from"
  )


def validate(
  model: "Validated",
  *,
  progress: Progress | None = None,
  **options: Unpack[ValidateOptions],  # type: ignore[misc]  # the stub has the TypedDict
) -> Validation:
  """Runs the settle, drop, slide and step suites on a model, or on a file that MuJoCo loads.

  They run in atrest's own MuJoCo, so an MjModel must be of that version.
  `help(atrest.ValidateOptions)` lists the options.
  """
  struct = VALIDATE.fill(VALIDATE.defaults(), options)
  function, *source = _call_for(model)
  validation = Validation()
  with Relay(progress) as relay:
    struct.progress = relay.on_progress
    call(function, *source, byref(struct), byref(validation._pointer))
  return validation
