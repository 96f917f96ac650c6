"""Many PDFs at once. A press is a process that sets one document after another.

Threads would queue for Typst's one cache, and Typst does not survive a fork. A press loads nothing
but Typst, and ends when its input does, so it never outlives a run that was killed.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, islice
from queue import SimpleQueue
from subprocess import DEVNULL, PIPE, Popen
from typing import TypeVar

from stepmark.writers.typesetting.pdf import pdf

Tag = TypeVar("Tag")

# Each takes about 50 MB for documents of a few pages.
MAX_PRESSES = 6
_WORTH_A_PRESS = 4


def pdfs(
    sources: Iterable[tuple[Tag, str]], presses: int = MAX_PRESSES
) -> Iterator[tuple[Tag, bytes]]:
    """The PDF of each source, in order and with its tag. Only a few are in memory at a time."""
    rest = iter(sources)
    first = list(islice(rest, _WORTH_A_PRESS * min(os.cpu_count() or 1, presses)))
    count = len(first) // _WORTH_A_PRESS
    if count < 2:
        yield from ((tag, pdf(source)) for tag, source in chain(first, rest))
        return
    idle: SimpleQueue[Callable[[str], bytes]] = SimpleQueue()

    def pressed(tag: Tag, source: str) -> tuple[Tag, bytes]:
        press = idle.get()
        try:
            return tag, press(source)
        finally:
            idle.put(press)

    with ExitStack() as running:
        for _ in range(count):
            idle.put(running.enter_context(_press()))
        pool = running.enter_context(ThreadPoolExecutor(count))
        waiting: deque[Future[tuple[Tag, bytes]]] = deque()
        for tag, source in chain(first, rest):
            waiting.append(pool.submit(pressed, tag, source))
            if len(waiting) > len(first):
                yield waiting.popleft().result()
        yield from (document.result() for document in waiting)


@contextmanager
def _press() -> Iterator[Callable[[str], bytes]]:
    def press(source: str) -> bytes:
        assert process.stdin and process.stdout
        try:
            pickle.dump(source, process.stdin)
            process.stdin.flush()
            return bytes(pickle.load(process.stdout))
        except (OSError, EOFError, pickle.UnpicklingError):
            # The press has failed. Setting the page here raises the error, with its traceback.
            return pdf(source)

    # -P keeps a teacher's own files from standing in for modules.
    command = [sys.executable, "-P", "-m", __name__]
    process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
    try:
        yield press
    finally:
        process.kill()
        process.communicate()


if __name__ == "__main__":
    with suppress(EOFError):
        while True:
            pickle.dump(pdf(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
