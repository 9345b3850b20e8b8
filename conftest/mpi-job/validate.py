"""An MPI job, each rank with its own files: `mpiexec -n 2 rocprofv3 -o rank%rank% --runtime-trace -- app`."""

import sys
from pathlib import Path

import pytest


def test_no_rank_does_twice_the_work_of_another(ranks):
    busy = [sum(kernel["duration"] for kernel in rank.rows("kernel_dispatch")) for rank in ranks]
    assert max(busy) < 2 * min(busy)


if __name__ == "__main__":
    # Without -c, a path among the options can lead pytest to another folder's settings.
    settings = Path(__file__).with_name("pytest.ini")
    sys.exit(pytest.main(["-c", str(settings), __file__, *sys.argv[1:]]))
