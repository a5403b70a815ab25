"""Fitting every scene under a folder, here or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Generator
from contextlib import closing
from ctypes import byref
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from . import _structs
from ._errors import AtrestError, InputError
from ._fit import fit_into
from ._keywords import FitOptions
from ._library import PathLike, call, encode, library
from ._options import FIT, PATH, fit_struct
from ._summary import Outcome, describe, save_summary

if TYPE_CHECKING:
  from distributed import Client


def _find_scenes(folder: Path) -> list[Outcome]:
  scenes = []

  def found(_: object, manifest: bytes, name: bytes) -> None:
    scenes.append(Outcome(os.fsdecode(name), Path(os.fsdecode(manifest))))

  call(library.atrest_find_scenes, encode(folder), _structs.FoundCallback(found), None)
  if not scenes:
    raise InputError(f"{folder}: no manifest, such as scene.json, is there")
  return scenes


def _fit_scene(scene: Outcome, output: Path, options: FitOptions) -> Outcome:
  start = time.monotonic()
  try:
    result, reused = fit_into(scene.manifest, output / scene.name, options)
    scene = replace(describe(scene, result), reused=reused)
  except (AtrestError, MemoryError) as error:
    scene = replace(scene, message=str(error))
  return replace(scene, seconds=time.monotonic() - start)


def _fit_on_cluster(
  scenes: list[Outcome], output: Path, options: FitOptions, client: "Client"
) -> Generator[Outcome, None, None]:
  from distributed import KilledWorker, as_completed

  # Not pure: the inputs may have changed since an earlier call with the same paths.
  tasks = {client.submit(_fit_scene, s, output, options, pure=False): s for s in scenes}
  suspects = []
  try:
    for future in as_completed(tasks, loop=client.loop):
      try:
        yield future.result()
      except KilledWorker:
        suspects.append(tasks[future])
  finally:
    client.cancel(list(tasks))
  # Dask fails every task that a dying worker held, so each of those is run again on its own.
  if len(suspects) == len(scenes) == 1:
    yield replace(suspects[0], message="its worker died at each try; see the workers' logs")
  else:
    for scene in suspects:
      yield from _fit_on_cluster([scene], output, options, client)


def batch(
  folder: PathLike,
  output: PathLike,
  *,
  client: "Client | None" = None,
  progress: Callable[[Outcome], object] | None = None,
  **options: Unpack[FitOptions],  # type: ignore[misc]  # the stub has the TypedDict
) -> list[Outcome]:
  """Fits each manifest under `folder` into a folder of its own under `output`, as `atrest batch`.

  A scene that an earlier run finished is skipped, and one that fails does not stop the others.
  With a Dask `client`, whose workers must see the same paths, each scene is a task of one thread;
  without, they are fitted here in turn. `progress` hears each outcome as it arrives.
  """
  call(library.atrest_read_options, None, byref(fit_struct(options)))
  # Workers have their own current folders.
  for name, value in options.items():
    if value and FIT.rows[name].type == PATH:
      options[name] = Path(value).absolute()
  output = Path(output).absolute()
  scenes = _find_scenes(Path(folder).absolute())
  save_summary([], output)  # so that a folder that cannot be written stops the batch at its start
  if client is None:
    arrivals = (_fit_scene(scene, output, options) for scene in scenes)
  else:
    options.setdefault("threads", 1)
    arrivals = _fit_on_cluster(scenes, output, options, client)
  outcomes = {}
  with closing(arrivals):
    for outcome in arrivals:
      outcomes[outcome.name] = outcome
      if progress is not None:
        progress(outcome)
  in_order = [outcomes[scene.name] for scene in scenes]
  save_summary(in_order, output)
  return in_order
