"""Spreading a class's work over the machine's cores."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 8
_WORTH_A_WORKER = 25


def on_all_cores(work: Callable[[T], R], items: Sequence[T]) -> Generator[R, None, None]:
    """`map(work, items)`, where each item is independent. `work` may not set a PDF.

    A process pool's workers would each start afresh, which takes longer than most classes do,
    and would outlive a killed parent. So this forks where that is safe, and elsewhere is `map`.
    """
    count = min(_cores(), len(items) // _WORTH_A_WORKER, MAX_WORKERS)
    if count < 2:
        yield from map(work, items)
        return
    # The first item compiles templates and fills caches, which the workers then inherit.
    first, rest = work(items[0]), items[1:]
    with ExitStack() as running:
        pipes = [running.enter_context(_worker(work, rest[n::count])) for n in range(count)]
        yield first
        for place, item in enumerate(rest):
            try:
                result = pickle.load(pipes[place % count])
            except (EOFError, pickle.UnpicklingError):
                # That worker has failed. Doing its item here raises the error, with its traceback.
                result = work(item)
            yield result


def _cores() -> int:
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0))


@contextmanager
def _worker(work: Callable[[T], R], items: Sequence[T]) -> Iterator[BinaryIO]:
    reading, writing = os.pipe()
    process = os.fork()
    if not process:
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                for item in items:
                    pickle.dump(work(item), pipe)
                    pipe.flush()
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as results:
            yield results
    finally:
        os.kill(process, signal.SIGKILL)
        os.waitpid(process, 0)
