#!python
"""Runs the program of this name from the atrest package, without the cost of importing that."""

import importlib.util
import os
import signal
import sys
from pathlib import Path

package = importlib.util.find_spec("atrest")
if package is None or package.origin is None:
  sys.exit(f"{sys.executable} has no atrest package; install it again with pip")
program = Path(package.origin).parent / "bin" / Path(__file__).name
# Python ignores these, which the program would inherit.
for number in (signal.SIGPIPE, signal.SIGXFSZ):
  signal.signal(number, signal.SIG_DFL)
os.execv(program, [str(program), *sys.argv[1:]])
