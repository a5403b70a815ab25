"""Writing a stored result for another simulator, or with other contacts or shapes."""

import warnings
from ctypes import byref
from typing import Unpack

from ._errors import AtrestWarning
from ._fit import Result, as_folder
from ._keywords import ExportOptions
from ._library import PathLike, call, encode, library
from ._options import EXPORT
from ._relay import Progress, Relay


def export(
  source: PathLike | Result,
  output: PathLike | None = None,
  *,
  progress: Progress | None = None,
  **options: Unpack[ExportOptions],  # type: ignore[misc]  # the stub has the TypedDict
) -> Result:
  """Tests a `Result`, or the folder of one of any release, again, and gives it in a `format`.

  It needs none of the fit's inputs. The new `Result` is also saved if `output` names a folder.
  `help(atrest.ExportOptions)` lists the options. `progress` is as in `fit`.
  """
  struct = EXPORT.fill(EXPORT.defaults(), options)
  result = Result()
  with as_folder(source) as folder, Relay(progress) as relay:
    struct.progress, struct.warning = relay.on_progress, relay.on_warning
    call(library.atrest_export, encode(folder or ""), byref(struct), byref(result._pointer))
  for message in relay.warnings:
    warnings.warn(message, AtrestWarning, stacklevel=2)
  if output is not None:
    result.save(output)
  return result
