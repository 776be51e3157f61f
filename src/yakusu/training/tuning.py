"""Settings of the process itself that make a training step on the CPU faster and smaller."""

import ctypes
import os
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h


def tune_process() -> None:
    # oneDNN and PyTorch each keep kernels for 1,024 shapes, which takes a gigabyte. Batches have
    # so many shapes that those of the current one are all that is worth keeping.
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "128")
    if platform.libc_ver()[0] == "glibc":
        # Otherwise each large tensor is fresh pages from the kernel, faulted in one by one.
        for parameter in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(parameter, 1 << 28)
