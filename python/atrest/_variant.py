"""The variants of a result, and the way from a model's files to a spec."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._mujoco import need_mujoco

if TYPE_CHECKING:
  import mujoco


def assets_under(files: Mapping[str, bytes], folder: str) -> dict[str, bytes]:
  """The assets of the model in `folder`, which is empty or ends in a slash, as it names them."""
  start = folder + "assets/"
  return {path.removeprefix(folder): data for path, data in files.items() if path.startswith(start)}


def spec_of(xml: bytes, assets: dict[str, bytes], purpose: str) -> "mujoco.MjSpec":
  spec = need_mujoco(purpose).MjSpec.from_string(xml.decode(), assets=assets)
  spec.assets = assets  # MuJoCo 3.2.7 uses the argument only to parse
  return spec


class Variant:
  """Another scene that matches the views and rests, with the main scene's bodies and joints."""

  def __init__(self, index: int, report: dict[str, Any], files: Mapping[str, bytes]) -> None:
    self.index = index
    """Its number, which names its folder."""
    self.report = report
    """Its entry under "variants" in report.json."""
    self._files = files

  @property
  def _xml(self) -> bytes:
    return self._files[self.report["file"]]

  @property
  def _assets(self) -> dict[str, bytes]:
    return assets_under(self._files, self.report["file"].removesuffix("scene.xml"))

  @cached_property
  def spec(self) -> "mujoco.MjSpec":
    """The model in the user's MuJoCo, as `Result.spec` is."""
    return spec_of(self._xml, self._assets, "Variant.spec")

  def __repr__(self) -> str:
    return f"<atrest.Variant {self.index}>"
