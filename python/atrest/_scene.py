"""An observation in NumPy arrays. Fields mean what the manifest's do."""

import ctypes
import sys
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._errors import InputError
from ._library import PathLike
from ._options import set_field

_MILLIMETRE = 0.001


@dataclass(eq=False)
class View:
  """One RGB-D image. The camera has x right, y down and z forward."""

  depth: ArrayLike
  """Height by width, along the optical axis. 0 and NaN are no reading."""
  mask: ArrayLike | None = None
  """Each pixel's `mask_id` or colour, or a stack of silhouettes. None finds the objects."""
  intrinsics: ArrayLike = ()
  """The 3x3 camera matrix, or fx, fy, cx and cy. It is required."""
  _: KW_ONLY
  color: ArrayLike | None = None
  """Height by width by 3: red, green and blue, as integers up to 255."""
  camera_to_world: ArrayLike | None = None
  depth_unit: float | None = None
  """Metres per depth value. Unless it is given, integers are millimetres and floats are metres."""
  distortion: ArrayLike | None = None
  """If the images are distorted, the lens's coefficients in OpenCV's order: k1, k2, p1, p2, k3."""
  distortion_model: str | None = None
  """As in a camera's file, such as "equidistant". By default it is Brown and Conrady's."""

  def __post_init__(self) -> None:
    if isinstance(self.intrinsics, tuple) and not self.intrinsics:
      raise TypeError("a View needs intrinsics; without a mask, write View(depth, intrinsics=K)")


@dataclass(eq=False)
class Object:
  """What is known of an object beforehand."""

  name: str
  mask_id: int
  _: KW_ONLY
  mesh: PathLike | tuple[ArrayLike, ArrayLike] | None = None
  """A file, or vertices and triangles with three columns each."""
  pose: ArrayLike | None = None
  """4x4: from the mesh to the world."""
  mesh_unit: float | None = None
  friction: float | None = None
  mass: float | None = None
  density: float | None = None
  static: bool = False
  exact: bool = False
  """The mesh is the true shape, as with "shape": "fixed"."""
  shape_group: str | None = None
  """Objects with the same text have one shape."""


@dataclass(eq=False)
class Scene:
  """Views of one scene. Without `objects`, each value in the masks is one, or they are sought."""

  views: Sequence[View]
  objects: Sequence[Object] = ()
  _: KW_ONLY
  ignore: Sequence[int] = ()
  """Mask values of things that hide objects, such as an arm."""
  support_plane: ArrayLike | None = None
  support_friction: float | None = None
  gravity: ArrayLike | None = None


def as_array(
  name: str, value: ArrayLike, dtype: type[np.generic], shape: tuple[int | None, ...]
) -> NDArray[Any]:
  """A C array with the same values. None in `shape` is any length."""
  array = np.asarray(value)
  if array.ndim != len(shape) or any(
    n not in (None, m) for n, m in zip(shape, array.shape, strict=True)
  ):
    wanted = " by ".join("N" if n is None else str(n) for n in shape)
    raise InputError(f"{name} has the shape {array.shape}; give {wanted}")
  if array.dtype.kind not in "biuf":
    raise InputError(f"{name} holds {array.dtype}; give numbers")
  if issubclass(dtype, np.integer) and array.size:
    limits = np.iinfo(dtype)
    if array.dtype.kind == "f" or int(array.min()) < limits.min or int(array.max()) > limits.max:
      raise InputError(
        f"{name} holds {array.dtype} from {array.min()} to {array.max()}; "
        f"give integers from {limits.min} to {limits.max}"
      )
  return np.ascontiguousarray(array, dtype)


def _image(value: ArrayLike) -> NDArray[Any]:
  """Without the axes of a batch of one, or of a single channel."""
  array = np.asarray(value)
  while array.ndim > 2 and 1 in array.shape:
    array = array.squeeze(array.shape.index(1))
  return array


def _overlap(channels: NDArray[np.uint16]) -> bool:
  return bool((np.count_nonzero(channels, axis=2) > 1).any())


def _mask(name: str, value: ArrayLike, size: tuple[int, int]) -> NDArray[np.uint16]:
  """As count by height by width by channels. `size` is the shape of the depth."""
  mask = _image(value)
  if not mask.size:
    raise InputError(f"{name} has the shape {mask.shape}, which is empty; give a mask, or None")
  if mask.ndim != 3:
    return as_array(name, mask, np.uint16, (None, None))[None, ..., None]
  mask = as_array(name, mask, np.uint16, (None, None, None))
  # An opaque colour has two channels that are not 0, and masks that lie apart have one.
  if mask.max() > 1 and mask.shape[2] in (3, 4) and (mask.shape[2] == 3 or _overlap(mask)):
    return mask[None]
  is_last = mask.shape[1:] != size and (mask.shape[:2] == size or mask.shape[2] < len(mask))
  return (np.moveaxis(mask, 2, 0) if is_last else mask)[..., None]


def _metres(name: str, view: View) -> NDArray[np.float32]:
  raw = _image(view.depth)
  depth = as_array(f"{name}.depth", raw, np.float64, (None, None))
  unit = _positive(f"{name}.depth_unit", view.depth_unit)
  if raw.dtype.kind == "f":
    return (depth * (unit or 1)).astype(np.float32)
  # As in a 16-bit PNG, a saturated value is no reading.
  depth[raw == np.iinfo(np.uint16).max] = 0
  return (depth * (unit or _MILLIMETRE)).astype(np.float32)


def _intrinsics(name: str, value: ArrayLike) -> list[float]:
  if np.ndim(value) == 1:
    return list(as_array(name, value, np.float64, (4,)))
  k = as_array(name, value, np.float64, (3, 3))
  if not np.allclose([k[0, 1], k[1, 0], *k[2]], [0, 0, 0, 0, 1]):
    raise InputError(f"{name} is transposed or skewed; give [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]")
  return [k[0, 0], k[1, 1], k[0, 2], k[1, 2]]


# To the library, 0 means absent.
def _positive(name: str, value: float | None) -> float:
  if value is not None and not value > 0:
    raise InputError(f"{name} is {value}; give a positive number, or None")
  return value or 0


def _friction(value: float | None) -> float:
  return 0 if value is None else value or sys.float_info.min


class SceneStruct:
  """A Scene as an AtrestScene, with the memory that it points to."""

  def __init__(self, scene: Scene) -> None:
    self._kept: list[object] = []
    views = [self._view(f"views[{i}]", view) for i, view in enumerate(scene.views)]
    priors = [self._prior(f"objects[{i}]", item) for i, item in enumerate(scene.objects)]
    self.struct = _structs.AtrestScene(
      size=ctypes.sizeof(_structs.AtrestScene),
      views=self._table(views),
      view_count=len(views),
      objects=self._table(priors),
      object_count=len(priors),
      ignored_ids=self._address("ignore", scene.ignore, np.int32, None),
      ignored_count=len(scene.ignore),
      support_plane=self._address("support_plane", scene.support_plane, np.float64, 4),
      support_friction=_friction(scene.support_friction),
      gravity=self._address("gravity", scene.gravity, np.float64, 3),
    )

  def _address(
    self, name: str, value: ArrayLike | None, dtype: type[np.generic], *shape: int | None
  ) -> int | None:
    if value is None:
      return None
    array = as_array(name, value, dtype, shape)
    self._kept.append(array)
    return array.ctypes.data

  def _table(self, rows: Sequence[ctypes.Structure]) -> int | None:
    if not rows:
      return None
    table = (type(rows[0]) * len(rows))(*rows)
    self._kept.append(table)
    return ctypes.addressof(table)

  def _view(self, name: str, view: View) -> _structs.AtrestView:
    depth = _metres(name, view)
    height, width = depth.shape
    struct = _structs.AtrestView(
      size=ctypes.sizeof(_structs.AtrestView),
      depth=self._address(f"{name}.depth", depth, np.float32, height, width),
      camera_to_world=self._address(
        f"{name}.camera_to_world", view.camera_to_world, np.float64, 4, 4
      ),
      width=width,
      height=height,
    )
    if view.mask is not None:
      mask = _mask(f"{name}.mask", view.mask, (height, width))
      struct.mask = self._address(f"{name}.mask", mask, np.uint16, *mask.shape)
      struct.mask_count, struct.mask_height, struct.mask_width, struct.mask_channels = mask.shape
    if view.color is not None:
      color = as_array(f"{name}.color", _image(view.color), np.uint8, (None, None, 3))
      struct.color = self._address(f"{name}.color", color, np.uint8, *color.shape)
      struct.color_height, struct.color_width, _ = color.shape
    struct.fx, struct.fy, struct.cx, struct.cy = _intrinsics(f"{name}.intrinsics", view.intrinsics)
    if view.distortion is not None:
      coefficients = np.ravel(view.distortion)
      struct.distortion = self._address(f"{name}.distortion", coefficients, np.float64, None)
      struct.distortion_count = len(coefficients)
    set_field(struct, "distortion_model", view.distortion_model)
    return struct

  def _prior(self, name: str, item: Object) -> _structs.AtrestPrior:
    struct = _structs.AtrestPrior(
      size=ctypes.sizeof(_structs.AtrestPrior),
      pose=self._address(f"{name}.pose", item.pose, np.float64, 4, 4),
      mesh_unit=_positive(f"{name}.mesh_unit", item.mesh_unit),
      friction=_friction(item.friction),
      mass=_positive(f"{name}.mass", item.mass),
      density=_positive(f"{name}.density", item.density),
      is_static=item.static,
      is_exact=item.exact,
    )
    set_field(struct, "name", item.name)
    set_field(struct, "shape_group", item.shape_group)
    set_field(struct, "mask_id", item.mask_id)
    if isinstance(item.mesh, tuple | list):
      vertices, triangles = (np.asarray(part) for part in item.mesh)
      struct.vertices = self._address(f"{name}.mesh[0]", vertices, np.float64, None, 3)
      struct.triangles = self._address(f"{name}.mesh[1]", triangles, np.int32, None, 3)
      struct.vertex_count, struct.triangle_count = len(vertices), len(triangles)
    else:
      set_field(struct, "mesh_file", item.mesh)
    return struct
