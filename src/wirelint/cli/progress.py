"""A progress bar on a terminal, once a run has proved long."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, Self

if TYPE_CHECKING:
    from tqdm import tqdm

_SECONDS_BEFORE_SHOWING = 0.5


class Progress:
    """It draws on standard error, and leaves nothing behind."""

    def __init__(self, total: int, unit: str) -> None:
        self._total = total
        self._unit = unit
        self._done = 0
        self._can_draw = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._due = time.monotonic() + _SECONDS_BEFORE_SHOWING
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self) -> None:
        self._done += 1
        if self._bar is not None:
            self._bar.update()
        elif self._can_draw and self._done < self._total and time.monotonic() > self._due:
            from tqdm import tqdm

            self._bar = tqdm(total=self._total, initial=self._done, unit=self._unit, leave=False, miniters=1)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """For printing, which would otherwise run into the bar."""
        if self._bar is not None:
            self._bar.clear()
        yield
        if self._bar is not None:
            sys.stdout.flush()
            self._bar.refresh()
