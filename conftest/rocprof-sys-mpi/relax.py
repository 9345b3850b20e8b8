#!/usr/bin/env python3
"""A stand-in for an MPI program: rank r computes r + 1 times in each step. It sends no message."""

import os
import sys

RANK = int(os.environ.get("PMI_RANK") or os.environ.get("OMPI_COMM_WORLD_RANK") or 0)
RANKS = int(os.environ.get("PMI_SIZE") or os.environ.get("OMPI_COMM_WORLD_SIZE") or 1)


def compute(cells: list[float]) -> None:
    for index in range(1, len(cells) - 1):
        cells[index] = (cells[index - 1] + cells[index + 1]) / 2


def exchange(cells: list[float]) -> None:
    cells[0], cells[-1] = cells[-2], cells[1]


def main(steps: int) -> None:
    cells = list(map(float, range(1000)))
    for _ in range(steps):
        for _ in range(RANK + 1):
            compute(cells)
        exchange(cells)
    # One write, so that the ranks' lines cannot mix.
    sys.stdout.write(f"rank {RANK} of {RANKS} did {steps} steps\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
