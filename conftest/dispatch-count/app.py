#!/usr/bin/env python3
"""Stands in for a HIP program in which each of N threads launches one kernel. A launch is a printed line."""

import os
import sys
import threading

THREADS = int(sys.argv[1])


def launch():
    os.write(sys.stdout.fileno(), f"launch {threading.get_native_id()} scale(float*, int)\n".encode())


for _ in range(THREADS):
    threading.Thread(target=launch).start()
