"""Handing tasks to threads or to an executor, a few at a time."""

from __future__ import annotations

import mmap
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from importlib.util import find_spec
from typing import Any

from ..._extras import require
from ..._inputs.options import as_count
from .records import Cell, Pair
from .tasks import Outcome, Task, is_from_pair

# An executor does not say how many workers it has.
_REMOTE_TASKS = 256
_MOST_THREADS = 4096
_BYTES_FOR_A_THREAD = 16 << 20


class Workers:
    def __init__(self, threads: Any, executor: Any) -> None:
        if executor is not None and not hasattr(executor, "submit"):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        if executor is not None and hasattr(executor, "get_executor"):
            raise TypeError("executor is a Dask client: pass client.get_executor(pure=False)")
        self.executor: Executor | None = executor
        self.count = None if threads is None else as_count(threads, "threads", 1, _MOST_THREADS)
        # Why some task never ran: it could not be sent, or its worker died.
        self.mishap: BaseException | None = None

    def run(self, stack: ExitStack, tasks: Iterator[Task]) -> Iterator[dict[Pair, Cell]]:
        """The cells of each task that ran, with only a few tasks in memory."""
        pool = self.executor or self._threads(stack)
        most = 2 * self.count + 1 if self.count else _REMOTE_TASKS
        running: set[Future[Outcome]] = set()
        stack.callback(lambda: [future.cancel() for future in running])
        while True:
            while len(running) < most and (task := next(tasks, None)):
                if self.executor is None:
                    _check_room_for_a_thread()
                try:
                    running.add(pool.submit(Task.run, task))
                except MemoryError:
                    raise
                except Exception as error:  # the pool is broken, and will take no more
                    self.mishap, tasks = self.mishap or error, iter(())
            if not running:
                return
            # Some platforms deliver Ctrl-C only between waits.
            for future in wait(running, 0.2, FIRST_COMPLETED).done:
                running.remove(future)
                try:
                    cells = future.result().cells
                except Exception as error:
                    if is_from_pair(error) or isinstance(error, MemoryError):
                        raise
                    self.mishap = self.mishap or error
                else:
                    yield cells

    def _threads(self, stack: ExitStack) -> Executor:
        self.count = self.count or _usable_cores()
        pool = ThreadPoolExecutor(self.count)
        # After Ctrl-C or an error, running tasks end on their own and are not waited for.
        stack.push(lambda failed, *_: pool.shutdown(wait=not failed, cancel_futures=True))
        return pool


def _check_room_for_a_thread() -> None:
    """Python waits for ever on a new thread that runs out of memory as it starts."""
    try:
        mmap.mmap(-1, _BYTES_FOR_A_THREAD, access=mmap.ACCESS_COPY).close()
    except OSError as error:
        raise MemoryError("there is not enough memory to start a thread") from error


def _usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def progress_bar(stack: ExitStack, progress: bool | None, total: int) -> Callable[[int], object]:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    is_watched = hasattr(shell, "kernel") or (sys.stderr is not None and sys.stderr.isatty())
    if not (progress if progress is not None else is_watched and find_spec("tqdm")):
        return lambda count: None
    tqdm = require("tqdm.auto", "progress").tqdm
    bar = tqdm(total=total, unit="pair", delay=0 if progress else 1, leave=False)
    update: Callable[[int], object] = stack.enter_context(bar).update
    return update
