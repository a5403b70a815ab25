"""What the package raises. A scene that does not rest is a result, not an error."""


class AtrestError(Exception):
  """A call failed. The message names the file, the cause and the fix."""


class InputError(AtrestError, ValueError):
  """A file, an array or an option is wrong."""


class OutputError(AtrestError, OSError):
  """Results could not be written."""


class CancelledError(AtrestError):
  """The progress callback returned False."""


class AtrestWarning(UserWarning):
  """Input was ignored or repaired. The report lists these too."""
