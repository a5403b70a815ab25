"""Putting a scene beside a robot."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ._attach_bindings import attach_through_bindings
from ._errors import InputError
from ._fit import Result
from ._library import MUJOCO_VERSION, call, encode, library
from ._mujoco import need_mujoco
from ._scene import as_array
from ._variant import Variant

if TYPE_CHECKING:
  import mujoco


def attach(
  host: "mujoco.MjSpec",
  scene: "Result | Variant | mujoco.MjSpec",
  *,
  prefix: str = "obs/",
  pose: ArrayLike | None = None,
) -> None:
  """Attaches a copy of a scene to the host's world, with `prefix` before its names.

  The host's keyframes are extended, so that each leaves the scene's bodies where they are. `pose`
  is the rigid 4x4 map from the scene's frame to the host's.
  """
  bindings = need_mujoco("attach")
  spec = scene.spec if isinstance(scene, Result | Variant) else scene
  for name, value in (("host", host), ("scene", spec)):
    if not isinstance(value, bindings.MjSpec):
      raise TypeError(f"{name} is a {type(value).__name__}; load it with mujoco.MjSpec.from_file")
  matrix = as_array("pose", np.eye(4) if pose is None else pose, np.float64, (4, 4))
  encoded_prefix = encode(prefix)
  ours, theirs = dict(spec.assets), dict(host.assets)
  for path, data in ours.items():
    if theirs.get(path, data) != data:
      raise InputError(f"the host and the scene have different assets named {path!r}; rename one")
  if bindings.mj_versionString() != MUJOCO_VERSION:
    attach_through_bindings(host, spec, prefix, matrix)
    return
  # The library compiles nothing, so the scene's assets may still be missing.
  call(library.atrest_attach, host._address, spec._address, encoded_prefix, matrix.ctypes.data)
  host.assets = theirs | ours
