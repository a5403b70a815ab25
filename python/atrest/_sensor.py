"""The outputs of the sensor "atrest.rest", by name."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError

if TYPE_CHECKING:
  import mujoco

_OUTPUT_COUNT = 11


class Reading(NamedTuple):
  drift: float
  """The farthest that a vertex is from its initial place."""
  rotation: float
  energy: float
  penetration: float
  force: NDArray[np.float64]
  """Net, in weights."""
  torque: NDArray[np.float64]
  """Net, in weights times the radius of gyration."""
  at_rest: bool


def read_sensor(data: "mujoco.MjData", sensor: str | int) -> Reading:
  """What a sensor holds now. `fit(sensors=True)` names each one after its body, as "mug_rest"."""
  values = data.sensor(sensor).data.copy()
  if len(values) != _OUTPUT_COUNT:
    raise InputError(f"sensor {sensor!r} is not of the plugin atrest.rest")
  drift, rotation, energy, penetration = values[:4].tolist()
  return Reading(drift, rotation, energy, penetration, values[4:7], values[7:10], bool(values[10]))
