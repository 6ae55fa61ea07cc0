"""How much memory this process holds. It needs glibc 2.33 or later."""

import ctypes
import os
import platform
import sys
from pathlib import Path


class _Heap(ctypes.Structure):
    """glibc's `struct mallinfo2`."""

    _names = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
    _fields_ = [(name, ctypes.c_size_t) for name in _names.split()]


def memory_report():
    """What is resident includes libraries, compiled code and the gaps between live blocks."""
    objects = f"{sys.getallocatedblocks():,} Python blocks"
    if platform.libc_ver()[0] != "glibc":
        return objects
    libc = ctypes.CDLL("libc.so.6")
    libc.malloc_trim(0)
    libc.mallinfo2.restype = _Heap
    heap = libc.mallinfo2()
    resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    live = heap.uordblks + heap.hblkhd
    return f"{resident / 1e6:.0f} MB resident, {live / 1e6:.0f} MB of heap in use, {objects}"
