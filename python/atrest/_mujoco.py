"""The user's MuJoCo, which may be of any version or absent. The library runs on its own."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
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


def _name_headers(mujoco: Any, undo: ExitStack) -> None:
  if _HEADERS_VARIABLE not in os.environ and hasattr(mujoco, "HEADERS_DIR"):
    os.environ[_HEADERS_VARIABLE] = str(Path(mujoco.HEADERS_DIR).parent)
    undo.callback(os.environ.pop, _HEADERS_VARIABLE)


def _collect_warnings(mujoco: Any, messages: list[str], undo: ExitStack) -> None:
  # MuJoCo has deprecated this handler. Without it, the message goes to MuJoCo's own log.
  if hasattr(mujoco, "set_mju_user_warning"):
    undo.callback(mujoco.set_mju_user_warning, mujoco.get_mju_user_warning())
    mujoco.set_mju_user_warning(messages.append)


@contextmanager
def hosting_plugins() -> Iterator[None]:
  """A library that is loaded within this finds the user's MuJoCo, and registers its plugins there.

  It also learns where that MuJoCo's headers are, and what it tells MuJoCo becomes a warning.
  """
  messages: list[str] = []
  with ExitStack() as undo:
    if mujoco := users_mujoco():
      _name_headers(mujoco, undo)
      _collect_warnings(mujoco, messages, undo)
    yield
  for message in messages:
    warnings.warn(message, AtrestWarning, stacklevel=1)
