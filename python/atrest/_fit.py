"""Fitting one scene."""

import itertools
import json
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import byref, c_bool, string_at
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np
from numpy.typing import NDArray

from ._errors import AtrestWarning, InputError
from ._handle import Handle
from ._keywords import FitOptions
from ._labels import label_cloud, label_image
from ._library import PathLike, call, encode, library
from ._options import fit_struct
from ._relay import Progress, Relay
from ._scene import Scene, SceneStruct, View
from ._variant import Variant, assets_under, spec_of

if TYPE_CHECKING:
  import mujoco


class Changes(NamedTuple):
  """The names of the objects that a refit found changed."""

  moved: tuple[str, ...]
  came: tuple[str, ...]
  went: tuple[str, ...]
  hidden: tuple[str, ...]
  """No view shows them, and they are kept where they were."""


class Result(Handle):
  """A scene, as `fit` or `export` returns it."""

  def __init__(self) -> None:
    super().__init__(library.atrest_result_free)

  @property
  def at_rest(self) -> bool:
    """Whether every free object rests. If not, the report says which does not, and why."""
    return bool(library.atrest_result_at_rest(self._pointer))

  @cached_property
  def report(self) -> dict[str, Any]:
    """The contents of report.json."""
    return dict(json.loads(library.atrest_result_report(self._pointer)))

  @property
  def doubts(self) -> dict[str, str]:
    """Why each doubtful object may be wrong even if it rests, by its name."""
    objects = self.report["objects"]
    return {each["name"]: each["doubt_reason"] for each in objects if each.get("doubtful")}

  @property
  def shape_groups(self) -> dict[str, list[str]]:
    """The names of the objects that share one shape, by the name of their group."""
    groups: dict[str, list[str]] = {}
    for each in self.report["objects"]:
      if each.get("shape_group") is not None:
        groups.setdefault(each["shape_group"], []).append(each["name"])
    return groups

  @property
  def matches(self) -> dict[str, dict[str, Any]]:
    """The report's "match" of each object that was compared with a library, by its name."""
    return {each["name"]: each["match"] for each in self.report["objects"] if each.get("match")}

  @property
  def changes(self) -> Changes | None:
    """What has changed since `previous`. It is None if the fit had none."""
    lists = self.report.get("changes")
    return None if lists is None else Changes(*(tuple(lists[key]) for key in Changes._fields))

  @cached_property
  def files(self) -> dict[str, bytes]:
    """What `save` writes, by path within the folder."""
    count = library.atrest_result_file_count(self._pointer)
    files = (library.atrest_result_file(self._pointer, i).contents for i in range(count))
    return {file.path.decode(): string_at(file.data, file.size) for file in files}

  @cached_property
  def labels(self) -> list[NDArray[np.uint16]]:
    """For each view, the objects that the fit found, as a `mask` for another fit.

    Object i has the value i + 1. The list is empty if the views came with labels.
    """
    files = (self.files.get(f"labels{view}.png", b"") for view in itertools.count())
    return [label_image(png) for png in itertools.takewhile(bool, files)]

  @cached_property
  def labelled_points(self) -> NDArray[np.float64] | None:
    """The same for an unorganised cloud: rows of x, y, z and label. Otherwise it is None."""
    return label_cloud(self.files["labels.ply"]) if "labels.ply" in self.files else None

  @property
  def model_file(self) -> str:
    """The path among `files` that a simulator starts from: scene.xml, unless it is an export."""
    return str(library.atrest_result_model_file(self._pointer).decode())

  @property
  def _xml(self) -> bytes:
    if "scene.xml" not in self.files:
      raise InputError(f"this result holds {self.model_file}, which is no MJCF; export it as mjcf")
    return self.files["scene.xml"]

  @property
  def _assets(self) -> dict[str, bytes]:
    return assets_under(self.files, "")

  @cached_property
  def spec(self) -> "mujoco.MjSpec":
    """The model in the user's MuJoCo, with its files in `spec.assets`.

    Changes to it do not reach `save`.
    """
    return spec_of(self._xml, self._assets, "Result.spec")

  @cached_property
  def variants(self) -> tuple[Variant, ...]:
    """Those of the option `variants` that could be made. The report says why any other was not."""
    listed = enumerate(self.report.get("variants", ()))
    return tuple(Variant(index, each, self.files) for index, each in listed if each["file"])

  def save(self, folder: PathLike) -> None:
    """Writes what `atrest fit` does, whole or not at all. It replaces an earlier result."""
    call(library.atrest_result_save, self._pointer, encode(folder))

  def __repr__(self) -> str:
    return f"<atrest.Result: {len(self.report['objects'])} objects, at_rest={self.at_rest}>"


@contextmanager
def as_folder(earlier: Result | PathLike | None) -> Iterator[PathLike | None]:
  """The library reads an earlier result from a folder."""
  if not isinstance(earlier, Result):
    yield earlier
    return
  with tempfile.TemporaryDirectory(prefix="atrest-") as folder:
    earlier.save(folder)
    yield folder


def fit(
  source: PathLike | Scene | View,
  *,
  progress: Progress | None = None,
  **options: Unpack[FitOptions],  # type: ignore[misc]  # the stub has the TypedDict
) -> Result:
  """Fits the scene of a manifest or of arrays, and tests it in MuJoCo.

  `progress(step, fraction)` runs on the calling thread, and cancels by returning False or raising.
  `help(atrest.FitOptions)` lists the options. One that is left out is the manifest's, or else the
  default. `previous` may be a folder or a `Result`.
  """
  if isinstance(source, View):
    source = Scene([source])
  result = Result()
  with as_folder(options.get("previous")) as previous, Relay(progress) as relay:
    struct = fit_struct(
      {**options, "previous": previous}, None if isinstance(source, Scene) else source
    )
    struct.progress, struct.warning = relay.on_progress, relay.on_warning
    if isinstance(source, Scene):
      scene = SceneStruct(source)
      call(library.atrest_fit_scene, byref(scene.struct), byref(struct), byref(result._pointer))
    else:
      call(library.atrest_fit_file, encode(source), byref(struct), byref(result._pointer))
  for message in relay.warnings:
    warnings.warn(message, AtrestWarning, stacklevel=2)
  return result


def fit_into(manifest: PathLike, folder: PathLike, options: FitOptions) -> tuple[Result, bool]:
  """Fits and saves, unless the folder holds this result already. Also tells whether it did."""
  result, reused = Result(), c_bool()
  struct = fit_struct(options, manifest)
  with Relay(None) as relay:
    struct.progress = relay.on_progress
    paths = encode(manifest), encode(folder)
    call(library.atrest_fit_into, *paths, byref(struct), byref(result._pointer), byref(reused))
  return result, reused.value
