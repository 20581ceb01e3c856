"""Run a command, then leave its peak resident size in a file of the working directory.

Placed between mpirun and the program, this measures every rank. The kernel's account of mpirun's
children would give only the largest.
"""

import os
import resource
import socket
import subprocess
import sys
from pathlib import Path

SUFFIX = ".peak_bytes"
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024


def total_bytes(directory: Path) -> int:
    """The sum over all ranks that ran in `directory`."""
    return sum(int(path.read_text()) for path in directory.glob(f"*{SUFFIX}"))


def main() -> int:
    # Some MPI libraries hand a rank its connection as an open descriptor.
    status = subprocess.run(sys.argv[1:], close_fds=False, check=False).returncode
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * BYTES_PER_UNIT
    Path(f"{socket.gethostname()}-{os.getpid()}{SUFFIX}").write_text(str(peak))
    return status


if __name__ == "__main__":
    sys.exit(main())
