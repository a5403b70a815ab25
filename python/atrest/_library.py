"""Loads libatrest, and turns its statuses into exceptions."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeAlias

from . import _structs
from ._errors import AtrestError, CancelledError, InputError, OutputError

PathLike: TypeAlias = str | os.PathLike[str]

_FOLDER = Path(__file__).absolute().parent / "lib"
LIBRARY_PATH = _FOLDER / "libatrest.so.0"

_EXCEPTIONS: dict[int, type[Exception]] = {
  1: InputError,
  2: OutputError,
  3: MemoryError,
  4: CancelledError,
}

# Each function's result and arguments. Those that return a status end with an AtrestError.
_PROTOTYPES: dict[str, tuple[Any, ...]] = {
  "version": (c_char_p,),
  "init_options": (None, c_void_p, c_size_t),
  "read_options": (c_int, c_char_p, c_void_p, c_void_p),
  "fit_file": (c_int, c_char_p, c_void_p, c_void_p, c_void_p),
  "fit_scene": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
  "fit_into": (c_int, c_char_p, c_char_p, c_void_p, c_void_p, c_void_p, c_void_p),
  "find_scenes": (c_int, c_char_p, _structs.FoundCallback, c_void_p, c_void_p),
  "result_free": (None, c_void_p),
  "result_save": (c_int, c_void_p, c_char_p, c_void_p),
  "result_at_rest": (c_bool, c_void_p),
  "result_report": (c_char_p, c_void_p),
  "result_file_count": (c_int, c_void_p),
  "result_file": (POINTER(_structs.AtrestFile), c_void_p, c_int),
  "attach": (c_int, c_void_p, c_void_p, c_char_p, c_void_p, c_void_p),
  "init_validate_options": (None, c_void_p, c_size_t),
  "validate_model": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
  "validate_file": (c_int, c_char_p, c_void_p, c_void_p, c_void_p),
  "validation_free": (None, c_void_p),
  "validation_passed": (c_bool, c_void_p),
  "validation_report": (c_char_p, c_void_p),
  "validation_summary": (c_char_p, c_void_p),
  "validation_save": (c_int, c_void_p, c_char_p, c_void_p),
}


def _check_mujoco() -> None:
  # This comes first, so that the library binds to the MuJoCo that Python has loaded. With another
  # version it would bring in a second MuJoCo, whose plugins and structs are not Python's.
  import mujoco

  try:
    needed = (_FOLDER / "mujoco_version").read_text().strip()
  except FileNotFoundError:
    raise ImportError(
      f"{_FOLDER} is missing, so this is atrest's source, not a build; install it with pip, or run "
      "`make build` and put build/python on PYTHONPATH"
    ) from None
  if mujoco.mj_versionString() != needed:
    raise ImportError(
      f"atrest was built for MuJoCo {needed}, but Python has MuJoCo {mujoco.mj_versionString()}; "
      f"install mujoco=={needed}, or build atrest again in this environment"
    )


def _load() -> ctypes.CDLL:
  _check_mujoco()
  try:
    loaded = ctypes.CDLL(str(LIBRARY_PATH))
  except OSError as error:
    raise ImportError(
      f"cannot load {LIBRARY_PATH}: {error}; atrest needs the libraries of its environment.yml"
    ) from None
  for name, (result, *arguments) in _PROTOTYPES.items():
    function = getattr(loaded, f"atrest_{name}")
    function.restype, function.argtypes = result, arguments
  return loaded


library = _load()
VERSION: str = library.atrest_version().decode()


def call(function: Any, *arguments: object) -> None:
  """Calls a function that returns a status, and raises its error. The GIL is free meanwhile."""
  error = _structs.AtrestError()
  status = function(*arguments, ctypes.byref(error))
  if status != 0:
    raise _EXCEPTIONS.get(status, AtrestError)(error.message.decode(errors="replace"))


def encode(text: PathLike) -> bytes:
  """A path or a name as a C string."""
  encoded = os.fsencode(text)
  if b"\0" in encoded:
    raise InputError(f"{text!r} holds a zero byte; remove it")
  return encoded
