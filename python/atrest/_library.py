"""Loads libatrest, and turns its statuses into exceptions."""

import ctypes
import os
from ctypes import POINTER, c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeAlias

from . import _structs
from ._errors import AtrestError, CancelledError, InputError, OutputError
from ._mujoco import hosting_plugins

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
  "mujoco_version": (c_char_p,),
  "fit_option": (POINTER(_structs.AtrestOption), c_int),
  "export_option": (POINTER(_structs.AtrestOption), c_int),
  "validate_option": (POINTER(_structs.AtrestOption), c_int),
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
  "result_model_file": (c_char_p, c_void_p),
  "init_export_options": (None, c_void_p, c_size_t),
  "export": (c_int, c_char_p, c_void_p, c_void_p, c_void_p),
  "result_outcome": (None, c_void_p, c_void_p),
  "save_summary": (c_int, c_void_p, c_int, c_char_p, c_void_p),
  "attach": (c_int, c_void_p, c_void_p, c_char_p, c_void_p, c_void_p),
  "init_validate_options": (None, c_void_p, c_size_t),
  "validate_model": (c_int, c_void_p, c_void_p, c_void_p, c_void_p),
  "validate_file": (c_int, c_char_p, c_void_p, c_void_p, c_void_p),
  "validate_xml": (c_int, c_char_p, c_void_p, c_int, c_char_p, c_void_p, c_void_p, c_void_p),
  "validation_free": (None, c_void_p),
  "validation_passed": (c_bool, c_void_p),
  "validation_report": (c_char_p, c_void_p),
  "validation_summary": (c_char_p, c_void_p),
  "validation_save": (c_int, c_void_p, c_char_p, c_void_p),
}


def _load() -> ctypes.CDLL:
  if not _FOLDER.exists():
    raise ImportError(
      f"{_FOLDER} is missing, so this is atrest's source, not a build; install it with pip, or run "
      "`make build` and put build/python on PYTHONPATH"
    )
  try:
    with hosting_plugins():
      loaded = ctypes.CDLL(str(LIBRARY_PATH))
  except OSError as error:
    raise ImportError(f"cannot load {LIBRARY_PATH}: {error}; install atrest again") from None
  for name, (result, *arguments) in _PROTOTYPES.items():
    function = getattr(loaded, f"atrest_{name}")
    function.restype, function.argtypes = result, arguments
  # Checking options that have only a size fails only if the library could not start.
  options, failure = c_size_t(ctypes.sizeof(c_size_t)), _structs.AtrestError()
  if loaded.atrest_read_options(None, ctypes.byref(options), ctypes.byref(failure)) != 0:
    raise ImportError(failure.message.decode(errors="replace"))
  return loaded


library = _load()
VERSION: str = library.atrest_version().decode()
MUJOCO_VERSION: str = library.atrest_mujoco_version().decode()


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
