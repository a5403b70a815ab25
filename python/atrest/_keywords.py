"""The types of the keyword options. For type checkers, the build writes them out as a stub."""

from typing import Any

from ._options import EXPORT, FIT, VALIDATE

FitOptions: Any = FIT.keywords("FitOptions")
ExportOptions: Any = EXPORT.keywords("ExportOptions")
ValidateOptions: Any = VALIDATE.keywords("ValidateOptions")
