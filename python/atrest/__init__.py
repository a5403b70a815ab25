"""From RGB-D views of a cluttered table to a MuJoCo scene that stays at rest.

Importing this package registers the decoder for manifests and the sensor "atrest.rest" with the
user's MuJoCo, of whichever version. Fits and validations run on atrest's own, MUJOCO_VERSION.
Units are metres, kilograms, seconds and radians.
"""

from ._attach import attach
from ._batch import batch
from ._errors import AtrestError, AtrestWarning, CancelledError, InputError, OutputError
from ._export import export
from ._fit import Changes, Result, fit
from ._keywords import ExportOptions, FitOptions, ValidateOptions
from ._library import LIBRARY_PATH, MUJOCO_VERSION, VERSION
from ._sampler import Sampler, State
from ._scene import Object, Scene, View
from ._sensor import Reading, read_sensor
from ._summary import Outcome
from ._validate import Validation, validate
from ._variant import Variant

__version__ = VERSION

__all__ = [
  "LIBRARY_PATH",
  "MUJOCO_VERSION",
  "AtrestError",
  "AtrestWarning",
  "CancelledError",
  "Changes",
  "ExportOptions",
  "FitOptions",
  "InputError",
  "Object",
  "Outcome",
  "OutputError",
  "Reading",
  "Result",
  "Sampler",
  "Scene",
  "State",
  "ValidateOptions",
  "Validation",
  "Variant",
  "View",
  "attach",
  "batch",
  "export",
  "fit",
  "read_sensor",
  "validate",
]
