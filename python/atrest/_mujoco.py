"""The user's MuJoCo, which may be of any version or absent. The library runs on its own."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._errors import AtrestWarning

_HEADERS_VARIABLE = "ATREST_MUJOCO_INCLUDE"


def users_mujoco() -> Any:
  """The module `mujoco`, or None if it is not installed."""
  try:
    import mujoco
  except ImportError:
    return None
  return mujoco


def need_mujoco(purpose: str) -> Any:
  try:
    import mujoco
  except ImportError as error:
    raise ImportError(f"{purpose} needs the package mujoco, of any version from 3.2.7") from error
  return mujoco


def copy_spec(spec: Any) -> Any:
  """As `spec.copy()`, which in MuJoCo 3.2.7 empties the assets of both."""
  assets = dict(spec.assets)
  copy = spec.copy()
  spec.assets = copy.assets = assets
  return copy


@contextmanager
def hosting_plugins() -> Iterator[None]:
  """A library that is loaded within this finds the user's MuJoCo, and registers its plugins there.

  It also learns where that MuJoCo's headers are, and what it tells MuJoCo becomes a warning.
  """
  mujoco = users_mujoco()
  if mujoco is None:
    yield
    return
  messages: list[str] = []
  handler = mujoco.get_mju_user_warning()
  names_headers = _HEADERS_VARIABLE not in os.environ and hasattr(mujoco, "HEADERS_DIR")
  if names_headers:
    os.environ[_HEADERS_VARIABLE] = str(Path(mujoco.HEADERS_DIR).parent)
  mujoco.set_mju_user_warning(messages.append)
  try:
    yield
  finally:
    mujoco.set_mju_user_warning(handler)
    if names_headers:
      del os.environ[_HEADERS_VARIABLE]
  for message in messages:
    warnings.warn(message, AtrestWarning, stacklevel=1)
