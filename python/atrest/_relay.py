"""Carries progress, warnings, exceptions and Ctrl-C across a long call into the library."""

import signal
import threading
from collections.abc import Callable
from typing import Self, TypeAlias

from . import _structs

Progress: TypeAlias = Callable[[str, float], bool | None]


class Relay:
  """Its callbacks go into the options. What they catch cancels the call, and is raised on exit."""

  def __init__(self, progress: Progress | None) -> None:
    self.warnings: list[str] = []
    self.on_progress = _structs.ProgressCallback(self._report)
    self.on_warning = _structs.WarningCallback(self._warn)
    self._progress = progress
    self._caught: BaseException | None = None
    self._holds_interrupt = False

  def __enter__(self) -> Self:
    # Python's own handler would raise on entering a callback, where ctypes drops the exception.
    self._holds_interrupt = (
      threading.current_thread() is threading.main_thread()
      and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if self._holds_interrupt:
      signal.signal(signal.SIGINT, self._interrupt)
    return self

  def __exit__(self, *_: object) -> None:
    if self._holds_interrupt:
      signal.signal(signal.SIGINT, signal.default_int_handler)
    if self._caught is not None:
      raise self._caught from None

  def _interrupt(self, *_: object) -> None:
    self._caught = KeyboardInterrupt()

  def _report(self, _: object, step: bytes, fraction: float) -> bool:
    try:
      if self._caught is None and self._progress is not None:
        answer = self._progress(step.decode(), fraction)
        if answer is not None and not answer:
          return False
    except BaseException as error:  # noqa: BLE001 - raised again on exit
      self._caught = error
    return self._caught is None

  def _warn(self, _: object, message: bytes) -> None:
    self.warnings.append(message.decode(errors="replace"))
