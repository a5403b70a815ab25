"""Ownership of what the library hands out."""

import ctypes
import weakref
from collections.abc import Callable
from typing import NoReturn


class Handle:
  """Frees its pointer, which a call into the library fills in, when it is collected."""

  def __init__(self, free: Callable[[ctypes.c_void_p], None]) -> None:
    self._pointer = ctypes.c_void_p()
    weakref.finalize(self, free, self._pointer)

  def __reduce__(self) -> NoReturn:
    raise TypeError(f"a {type(self).__name__} cannot be pickled or copied; use save() or report")
