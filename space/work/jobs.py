"""Work that runs in a thread of its own, tells how it goes, and stops when nobody waits for it any more."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, Self

_THREADS = ThreadPoolExecutor(64, "job")


class Tell(Protocol):
    def __call__(self, text: str, share: float | None = None, /) -> None: ...


class News(NamedTuple):
    text: str
    share: float | None  # of the work that is done, where that is known


class Abandoned(BaseException):
    """Like KeyboardInterrupt, it passes any handler of ordinary errors."""


class Job:
    """Runs `work(values, tell)`. Once the `with` block is left, the next `tell` ends it."""

    def __init__(self, work: Callable[[Any, Tell], Any], values: Any) -> None:
        self.news: News | None = None
        self._abandoned = False
        self.future = _THREADS.submit(self._run, work, values)

    def _run(self, work: Callable[[Any, Tell], Any], values: Any) -> Any:
        try:
            return work(values, self._tell)
        except Abandoned:
            return None

    def _tell(self, text: str, share: float | None = None) -> None:
        if self._abandoned:
            raise Abandoned
        self.news = News(text, share)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._abandoned = True


def untold(text: str, share: float | None = None) -> None:
    """A `Tell` for work that nobody watches."""


class Lane:
    """Lets heavy work of one kind through one at a time, and only a few wait for their turn."""

    def __init__(self, what: str, most_waiting: int) -> None:
        self._what, self._turn, self._places = what, threading.Lock(), threading.Semaphore(1 + most_waiting)

    @contextmanager
    def turn(self, tell: Tell) -> Iterator[None]:
        if not self._places.acquire(blocking=False):
            raise ValueError(f"Several visitors are already waiting for {self._what}. Try again in a minute.")
        try:
            while not self._turn.acquire(timeout=0.25):
                tell(f"Waiting for your turn: the server is busy with {self._what} for another visitor.")
            try:
                yield
            finally:
                self._turn.release()
        finally:
            self._places.release()
