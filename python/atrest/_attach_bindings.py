"""The work of the C API's atrest_attach, for specs of a MuJoCo that the library cannot read."""

from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._mujoco import copy_spec, need_mujoco

if TYPE_CHECKING:
  import mujoco

# Lets a rotation through that was written with four digits.
_RIGID_TOLERANCE = 1e-3
# A second class named "main" would be saved as XML that does not load.
_CLASS_WITHOUT_PREFIX = "atrest_main"
_NAMED_LISTS = (
  "bodies joints geoms sites cameras lights flexes meshes skins hfields textures materials pairs "
  "excludes equalities tendons actuators sensors numerics texts tuples keys"
)


def _placement(matrix: NDArray[np.float64]) -> dict[str, NDArray[np.float64]]:
  """The `pos` and `quat` of a frame."""
  if matrix[3].tolist() != [0, 0, 0, 1]:
    raise InputError("the pose's last row is not 0 0 0 1; give it by rows")
  turn = matrix[:3, :3]
  excess = np.linalg.norm(turn.T @ turn - np.eye(3), axis=0).sum()
  if not (np.isfinite(matrix).all() and excess <= _RIGID_TOLERANCE and np.linalg.det(turn) > 0):
    raise InputError(
      "the scene's pose scales, shears or mirrors it, or is not finite; give a rotation and a "
      "translation"
    )
  left, _, right = np.linalg.svd(turn)
  quat = np.zeros(4)
  need_mujoco("attach").mju_mat2Quat(quat, (left @ right).ravel())
  return {"pos": matrix[:3, 3].copy(), "quat": quat}


def _names(spec: "mujoco.MjSpec", kind: str) -> set[str]:
  return {element.name for element in getattr(spec, kind) if element.name}


def _check_names(host: "mujoco.MjSpec", scene: "mujoco.MjSpec", prefix: str) -> None:
  """MuJoCo would find a repeated name only after it has changed the host."""
  for kind in _NAMED_LISTS.split():
    ours = _names(scene, kind) - ({"world"} if kind == "bodies" else set())
    if taken := {prefix + name for name in ours} & _names(host, kind):
      raise InputError(
        f'the host already has "{min(taken)}" among its {kind}; attach the scene with another '
        "prefix"
      )


def _attach_in_3_2(host: Any, copy: Any, prefix: str, placement: dict[str, Any]) -> None:
  """MuJoCo 3.2.7 attaches through a frame, and looks for every asset in the host's folders."""
  if copy.frames:
    raise InputError(
      "MuJoCo 3.2.7 loses the frames of a model that it attaches; use a later version, or give "
      "the scene's bodies their own poses"
    )
  if not prefix:
    copy.default().name = _CLASS_WITHOUT_PREFIX
  host.worldbody.add_frame(**placement).attach(copy, prefix, "")
  # An asset is found in any folder by its bare name.
  bare = {PurePosixPath(path).name: data for path, data in copy.assets.items()}
  host.assets = dict(copy.assets) | bare


def _attach_copy(
  host: "mujoco.MjSpec", scene: "mujoco.MjSpec", prefix: str, placement: dict[str, Any]
) -> None:
  copy = copy_spec(scene)
  # MuJoCo warns of, or refuses, each setting in which the two differ.
  copy.memory, copy.visual = host.memory, host.visual
  if getattr(getattr(host.compiler, "conflict", None), "name", "") != "mjCONFLICT_MERGE":
    copy.option = host.option
    if hasattr(host, "authored"):
      copy.authored = host.authored
  if not hasattr(host, "attach"):
    _attach_in_3_2(host, copy, prefix, placement)
    return
  if not prefix:
    copy.default.name = _CLASS_WITHOUT_PREFIX
  # MuJoCo would rename the assets that it sees, and store them again for each prefix.
  assets = dict(host.assets) | dict(copy.assets)
  copy.assets.clear()
  host.assets.clear()
  try:
    host.attach(copy, prefix=prefix, frame=host.worldbody.add_frame(**placement))
  finally:
    host.assets = assets


def _given(size: int) -> bool:
  """An absent size is -1, which older versions hold in an unsigned integer."""
  return 0 <= size < 2**63


def _initial_state(
  scene: "mujoco.MjSpec", assets: dict[str, bytes], placement: dict[str, Any]
) -> dict[str, NDArray[np.float64]]:
  """What the placed scene adds to the end of each of a keyframe's arrays."""
  bindings = need_mujoco("attach")
  alone = bindings.MjSpec()
  alone.assets = assets
  # Compiling takes one step, which would otherwise call the user's control callback.
  alone.option.disableflags |= int(bindings.mjtDisableBit.mjDSBL_ACTUATION)
  _attach_copy(alone, scene, "scene/", placement)
  data = bindings.MjData(alone.compile())
  return {"qpos": data.qpos, "mpos": data.mocap_pos.ravel(), "mquat": data.mocap_quat.ravel()}


def attach_through_bindings(
  host: "mujoco.MjSpec", spec: "mujoco.MjSpec", prefix: str, matrix: NDArray[np.float64]
) -> None:
  """If the host has keyframes, it compiles the scene to find the state that they must keep."""
  placement = _placement(matrix)
  _check_names(host, spec, prefix)
  tails = _initial_state(spec, dict(host.assets), placement) if host.keys else {}
  lengths = [{field: len(getattr(key, field)) for field in tails} for key in host.keys]
  _attach_copy(host, spec, prefix, placement)

  # MuJoCo pads a keyframe's arrays with zeros, which would put the bodies at the origin. One that
  # it leaves short is completed from the initial state when the host is compiled.
  for key, before in zip(host.keys, lengths, strict=False):
    for field, tail in tails.items():
      values = np.array(getattr(key, field))
      if 0 < len(tail) <= len(values) - before[field]:
        values[-len(tail) :] = tail
        setattr(key, field, values)
  # A host that sizes its arena in the old ways may not give `memory` as well.
  if _given(spec.memory) and not _given(host.njmax) and not _given(host.nstack):
    host.memory = spec.memory + (host.memory if _given(host.memory) else 0)
  section = "global_" if hasattr(host.visual, "global_") else "global"  # the latter in 3.2.7
  ours, theirs = getattr(spec.visual, section), getattr(host.visual, section)
  theirs.offwidth = max(theirs.offwidth, ours.offwidth)
  theirs.offheight = max(theirs.offheight, ours.offheight)
