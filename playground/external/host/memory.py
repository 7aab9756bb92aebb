"""How much memory a process holds."""

import ctypes
import sys
from functools import cache

import psutil  # type: ignore[import-untyped, unused-ignore]

COMPRESSES = sys.platform == "darwin"
RUSAGE_WORDS, FOOTPRINT = 12, 9  # struct rusage_info_v0 in 64-bit words, and its ri_phys_footprint


@cache
def _libproc() -> ctypes.CDLL:
    return ctypes.CDLL("/usr/lib/libproc.dylib")


def memory_of(process: psutil.Process) -> int:
    """In bytes. macOS compresses idle pages, which then leave the resident size but not the footprint."""
    if COMPRESSES:
        usage = (ctypes.c_uint64 * RUSAGE_WORDS)()
        if _libproc().proc_pid_rusage(process.pid, 0, usage) == 0:
            return int(usage[FOOTPRINT])
    return int(process.memory_info().rss)
