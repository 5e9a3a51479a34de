"""Every call under rising memory caps. It must raise `MemoryError`, or give its usual result.

For a denser search than the test's: ``python -m tests.robustness.capped 1000000 alternating 200``,
in the `ENVIRONMENT` below. Those are the rows, the kind of sample, and the kilobytes per step.
Further arguments are the starts of the names to try.
"""

import faulthandler
import os
import pickle
import resource
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benches.surface.samples import Sample

from .large_calls import CALLS

# Otherwise the allocators keep what is freed, and serve the next call without meeting its cap.
ENVIRONMENT = {"MIMALLOC_DISALLOW_ARENA_ALLOC": "1", "MALLOC_MMAP_THRESHOLD_": "65536"}


@contextmanager
def room_for(extra):
    """Caps the process at `extra` bytes more than it has."""
    status = Path("/proc/self/status").read_text()
    used = 1024 * int(status.partition("VmData:")[2].split()[0])
    usual = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_DATA, (used + extra, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, usual)


def count_refusals(call, sample, step):
    """Raises the cap until the call succeeds, and checks that it is right in spite of the rest."""
    expected = pickle.dumps(call(sample))
    for refusals in range(2**30 // step):
        faulthandler.dump_traceback_later(60, exit=True)  # a hang is a failure too
        try:
            with room_for(refusals * step):
                result = call(sample)
        except MemoryError:
            continue
        assert pickle.dumps(result) == expected
        return refusals
    raise AssertionError("it fails even with a gigabyte to spare")


def main(rows, variant, kilobytes, *names):
    sample = Sample(int(rows), variant, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, call in CALLS.items():
            if name.startswith(names or ""):
                print(name, end=": ", flush=True)
                print(count_refusals(call, sample, 1024 * int(kilobytes)))


if __name__ == "__main__":
    main(*sys.argv[1:])
