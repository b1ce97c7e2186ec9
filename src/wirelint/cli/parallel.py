"""One job for each of many items, on several cores once the rest of the work would pay for starting them."""

import os
import time
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

# The first items show how long the others will take, and do the imports that forked workers inherit.
_SECONDS_ALONE = 0.1
_SECONDS_THAT_PAY_FOR_A_WORKER = 0.1
# A container may see far more cores than it is allowed to use.
_MOST_WORKERS = 8
# Small enough that Ctrl-C, which waits for the running batches, is prompt.
_LARGEST_BATCH = 32

_worker_job: Callable[[Any], Any]


def in_order(
    job: Callable[[Item], Result], items: Sequence[Item], workers: int | None
) -> Generator[Result, None, None]:
    """`job` must change nothing outside itself: items that the workers fail on are done again here.

    So an error is raised at its own item, after all the results before it, however many workers there are.
    """
    started, done = time.monotonic(), 0
    while done < len(items) and (wanted := workers or _workers_worth(started, done, len(items))) < 2:
        yield job(items[done])
        done += 1
    if len(items) - done > 1:
        for result in _in_workers(job, items[done:], min(wanted, len(items) - done)):
            yield result
            done += 1
    yield from map(job, items[done:])


def _workers_worth(started: float, done: int, total: int) -> int:
    if not done or (spent := time.monotonic() - started) < _SECONDS_ALONE:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_WORKERS, int(spent / done * (total - done) / _SECONDS_THAT_PAY_FOR_A_WORKER))


def _in_workers(job: Callable[[Item], Result], items: Sequence[Item], workers: int) -> Generator[Result, None, None]:
    """Stops early if a job raises, a worker dies, or the system allows no workers."""
    from concurrent.futures import ProcessPoolExecutor
    from contextlib import ExitStack, suppress

    with suppress(Exception), ExitStack() as cleanup:
        pool = ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(job,))
        cleanup.callback(_stop, pool)
        yield from pool.map(_work, items, chunksize=min(_LARGEST_BATCH, len(items) // (4 * workers) + 1))


def _stop(pool: "Executor") -> None:
    import signal

    try:
        pool.shutdown(cancel_futures=True)
    except KeyboardInterrupt:
        # Python would wait for ever at exit for a pool that is half shut down. The workers end with us.
        os._exit(128 + signal.SIGINT)


def _start_worker(job: Callable[[Any], Any]) -> None:
    import signal
    import threading

    global _worker_job
    _worker_job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent answers it.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent was killed would wait for work for ever, and hold its pipes open."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    return _worker_job(item)
