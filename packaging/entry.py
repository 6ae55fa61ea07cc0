"""The first code that the installed program runs."""

import sys
from pathlib import Path

from markerbench_app.frozen import start

sys.exit(start(Path(__file__).parent))
