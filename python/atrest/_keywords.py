"""The types of the keyword options. For type checkers, the build writes them out as a stub."""

from typing import Any

from ._options import FIT, VALIDATE

FitOptions: Any = FIT.keywords("FitOptions")
ValidateOptions: Any = VALIDATE.keywords("ValidateOptions")
