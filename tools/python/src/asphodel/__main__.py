"""`python -m asphodel` is `asphodel-plot`, for a checkout that is not installed."""

import sys

from asphodel.plot.command import main

sys.exit(main())
