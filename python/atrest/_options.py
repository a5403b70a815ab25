"""Keyword options, and how they go into the library's structs."""

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from . import _structs
from ._errors import InputError
from ._library import PathLike, call, encode, library

# In the order of AtrestMethod.
_METHODS = ("seat", "sparcs", "both")
_INT_RANGE = range(-(2**31), 2**31)


class FitOptions(TypedDict, total=False):
  """The fields of AtrestOptions. One that is left out is the manifest's, or else the default."""

  threads: int
  method: Literal["seat", "sparcs", "both"]
  max_hulls: int
  cone_share: float
  tilt: float
  retries: int
  texture: bool
  sensors: bool
  support: bool
  object_models: bool
  html: bool
  host: PathLike | None
  prefix: str | None
  cache: PathLike | None


class ValidateOptions(TypedDict, total=False):
  """The fields of AtrestValidateOptions."""

  suites: str | Sequence[str] | None
  keyframe: str | None
  dt: float
  substeps: int
  seconds: float
  drift_limit: float
  penetration_limit: float
  energy_limit: float
  tilt_limit: float
  drop_height: float
  slide_speed: float
  stop_speed: float
  stop_window: float
  threads: int


def set_field(struct: ctypes.Structure, name: str, value: Any) -> None:
  """Sets a field, and refuses what ctypes would cut short or take for true."""
  kind = next(field[1] for field in struct._fields_ if field[0] == name)
  if kind is ctypes.c_bool and value not in (True, False):
    raise TypeError(f"{name} is {value!r}; give True or False")
  try:
    is_text = kind is ctypes.c_char_p and value is not None
    setattr(struct, name, encode(value) if is_text else value)
  except TypeError as error:
    raise TypeError(f"{name} is {value!r}: {error}") from None
  if kind is ctypes.c_int and int(value) not in _INT_RANGE:
    raise InputError(f"{name} is {value}, which is out of range")


def _set_options(struct: ctypes.Structure, options: Mapping[str, object], known: type) -> None:
  for name, value in options.items():
    if name not in known.__annotations__:
      raise TypeError(f"there is no option {name!r}; use {', '.join(known.__annotations__)}")
    set_field(struct, name, value)


def fit_struct(options: FitOptions, manifest: PathLike | None = None) -> _structs.AtrestOptions:
  struct = _structs.AtrestOptions()
  library.atrest_init_options(ctypes.byref(struct), ctypes.sizeof(struct))
  if manifest is not None:
    call(library.atrest_read_options, encode(manifest), ctypes.byref(struct))
  fields: dict[str, object] = dict(options)
  if "method" in options:
    if options["method"] not in _METHODS:
      raise InputError(f"method is {options['method']!r}; give one of {', '.join(_METHODS)}")
    fields["method"] = _METHODS.index(options["method"])
  _set_options(struct, fields, FitOptions)
  return struct


def validate_struct(options: ValidateOptions) -> _structs.AtrestValidateOptions:
  struct = _structs.AtrestValidateOptions()
  library.atrest_init_validate_options(ctypes.byref(struct), ctypes.sizeof(struct))
  fields: dict[str, object] = dict(options)
  suites = options.get("suites")
  if suites is not None and not isinstance(suites, str):
    fields["suites"] = ",".join(suites)
  _set_options(struct, fields, ValidateOptions)
  return struct
