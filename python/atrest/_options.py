"""Keyword options, and their structs. Both are made from the library's tables of options."""

import ctypes
import itertools
from collections.abc import Mapping, Sequence
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError
from ._library import PathLike, call, encode, library
from ._structs import AtrestOption, ProgressCallback, WarningCallback

# For each AtrestOptionType, in its order: the type of the field, and that of the keyword.
_TYPES: tuple[tuple[Any, Any], ...] = (
  (c_bool, bool),
  (c_int, int),
  (c_int, str),
  (c_double, float),
  (c_char_p, str | None),
  (c_char_p, PathLike | None),
  (c_char_p, str | Sequence[str] | None),
  (POINTER(c_double), ArrayLike | None),
)
PATH, LIST, NUMBERS = 5, 6, 7
_INT_RANGE = range(-(2**31), 2**31)


def set_field(struct: ctypes.Structure, name: str, value: Any) -> None:
  """Sets a field, and refuses what ctypes would cut short or take for true."""
  kind = next(field[1] for field in struct._fields_ if field[0] == name)
  if kind is c_bool and value not in (True, False):
    raise TypeError(f"{name} is {value!r}; give True or False")
  try:
    is_text = kind is c_char_p and value is not None
    setattr(struct, name, encode(value) if is_text else value)
  except TypeError as error:
    raise TypeError(f"{name} is {value!r}: {error}") from None
  if kind is c_int and int(value) not in _INT_RANGE:
    raise InputError(f"{name} is {value}, which is out of range")


def choices(row: AtrestOption) -> tuple[str, ...]:
  return tuple(word.decode() for word in itertools.takewhile(bool, row.words or ()))


def _numbers(name: str, row: AtrestOption, value: ArrayLike) -> Any:
  try:
    array = np.asarray(value)
  except ValueError:  # rows of different lengths
    array = np.empty(0)
  if array.shape != (row.count,) or array.dtype.kind not in "iuf":
    raise InputError(f"{name} is {value!r}; give {row.count} numbers: {row.parts.decode()}")
  return (c_double * row.count)(*array)


class Table:
  """One of the library's tables. `head` are the fields of its struct before the first option."""

  def __init__(self, row_at: Any, init: Any, **head: Any) -> None:
    pointers = itertools.takewhile(bool, map(row_at, itertools.count()))
    self.rows = {pointer[0].name.decode(): pointer[0] for pointer in pointers}
    self._init = init
    fields, end = list(head.items()), sum(map(ctypes.sizeof, head.values()))
    for name, row in self.rows.items():
      fields += [
        (f"_before_{name}", ctypes.c_char * (row.offset - end)),
        (name, _TYPES[row.type][0]),
      ]
      end = row.offset + row.size
    self.struct: Any = type("Options", (ctypes.Structure,), {"_fields_": fields})

  def defaults(self) -> Any:
    struct = self.struct()
    self._init(ctypes.byref(struct), ctypes.sizeof(struct))
    return struct

  def fill(self, struct: Any, options: Mapping[str, Any]) -> Any:
    for name, value in options.items():
      if name not in self.rows:
        raise TypeError(f"there is no option {name!r}; use {', '.join(self.rows)}")
      if (words := choices(self.rows[name])) and value is None and self.rows[name].low < 0:
        value = -1
      elif words:
        if value not in words:
          raise InputError(f"{name} is {value!r}; give one of {', '.join(words)}")
        value = words.index(value)
      elif self.rows[name].type == LIST and not isinstance(value, str | None):
        value = ",".join(value)
      elif self.rows[name].type == NUMBERS and value is not None:
        value = _numbers(name, self.rows[name], value)
      set_field(struct, name, value)
    return struct

  def keywords(self, title: str) -> Any:
    """A TypedDict of the options, whose docstring explains each."""
    types, lines, defaults = {}, [], self.defaults()
    for name, row in self.rows.items():
      words, value = choices(row), getattr(defaults, name)
      if words:
        value = words[value] if value >= 0 else None
      elif row.type == NUMBERS:
        value = None
      types[name] = Literal[words] if words else _TYPES[row.type][1]
      text = b"%s (%s)" % (row.help, row.unit) if row.unit else row.help
      text += b", as %s" % row.parts if row.parts else b""
      text += b". %s" % row.advice if row.advice else b"."
      lines.append(f"{name}={value!r}: {text.decode()}")
    made = TypedDict(title, types, total=False)  # type: ignore[misc]
    made.__doc__ = "\n".join(lines)
    return made


FIT = Table(
  library.atrest_fit_option,
  library.atrest_init_options,
  size=c_size_t,
  progress=ProgressCallback,
  warning=WarningCallback,
  user=c_void_p,
)
EXPORT = Table(
  library.atrest_export_option,
  library.atrest_init_export_options,
  size=c_size_t,
  progress=ProgressCallback,
  warning=WarningCallback,
  user=c_void_p,
)
VALIDATE = Table(
  library.atrest_validate_option,
  library.atrest_init_validate_options,
  size=c_size_t,
  progress=ProgressCallback,
  user=c_void_p,
)


def fit_struct(options: Mapping[str, Any], manifest: PathLike | None = None) -> Any:
  """The keywords override the manifest's options, which override the defaults."""
  struct = FIT.defaults()
  if manifest is not None:
    call(library.atrest_read_options, encode(manifest), ctypes.byref(struct))
  return FIT.fill(struct, options)
