#!python
"""What pip installs as `blockwarp`: it becomes the command that lies inside the package."""

import importlib.util
import os
import signal
import sys

package = importlib.util.find_spec("blockwarp")  # Importing it would load NumPy.
if package is None or package.origin is None:
    sys.exit(f"blockwarp: {sys.executable} cannot find the package; install it again")

# Python ignores these, and the command would inherit that.
for number in signal.SIGPIPE, signal.SIGXFSZ:
    signal.signal(number, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "bin", "blockwarp"), sys.argv)
