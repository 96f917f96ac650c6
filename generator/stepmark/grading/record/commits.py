"""A commit waits for the disk. Writes that arrive meanwhile share the next one."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from sqlite3 import Connection

Write = Callable[[Connection], bool]


class SharedCommits:
    def __init__(self, transaction: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._transaction, self._writer = transaction, ThreadPoolExecutor(1)
        self._waiting: deque[tuple[Write, Future[bool]]] = deque()

    def run(self, write: Write) -> bool:
        """What `write` returns, once it is on disk. If the commit fails, all its writers hear."""
        self._waiting.append((write, done := Future[bool]()))
        self._writer.submit(self._commit)
        return done.result()

    def _commit(self) -> None:
        if not (batch := [self._waiting.popleft() for _ in range(len(self._waiting))]):
            return
        try:
            with self._transaction() as db:
                results = [write(db) for write, _ in batch]
        except Exception as error:
            for _, done in batch:
                done.set_exception(error)
        else:
            for (_, done), result in zip(batch, results, strict=True):
                done.set_result(result)
