"""Several threads on one tree. parallel/_subtrees.pyx says why the tree stays the same.

A grower hands over its current node whenever few tasks are waiting, and goes on with its other nodes. Until
every thread has a task, large nodes are shared by attribute (parallel/_attributes.pyx). Pruning starts once
all is grown: the subtrees below the top go to the threads, and the top is decided last.
"""

from collections.abc import Callable
from concurrent.futures import wait
from operator import attrgetter

from c45ens.common.threads import CancellablePool
from c45ens.tree.core._context import Context
from c45ens.tree.induction._worker import Worker
from c45ens.tree.parallel._subtrees import BaseParallelGrower, SubtreeTask

MIN_TASK_CASES = 65  # a smaller subtree may be grown as bitsets, which cannot be handed over
VALUES_PER_PRUNED_CASE = 32  # pruning a case takes about as long as growing from this many values


class ParallelGrower(BaseParallelGrower):
    """Runs the threads of one tree.

    A subtree is worth handing over if its cases times the attributes reach `min_size`. A node is worth
    sharing by attribute if its cases alone do.
    """

    def __init__(self, context: Context, pool: CancellablePool, min_size: int, n_attributes: int) -> None:
        super().__init__(
            context,
            pool.jobs,
            min_cases_to_grow=max(min_size // n_attributes, MIN_TASK_CASES),
            min_cases_to_prune=1 + min_size // VALUES_PER_PRUNED_CASE,
            min_cases_to_share=max(min_size, MIN_TASK_CASES),
        )
        self._pool = pool
        self._idle: list[Worker] = []
        self._tasks: list[SubtreeTask] = []

    def grow(self, grow_root: Callable[[], bool]) -> bool:
        """Grow the root and all that is handed over. True if every grower left its cases in place."""
        root = self._pool.submit(grow_root)
        self._pool.join()
        in_place = root.result() and all(task.in_place for task in self._tasks)
        while self._tasks:  # a task may have been cut from an earlier one, so the last goes back first
            self._tasks.pop().graft(in_place)
        return in_place

    def grow_later(self, task: SubtreeTask) -> None:
        """Queue a task, which `grow` waits for and grafts."""
        self._tasks.append(task)
        self._pool.submit(self._work, Worker.grow_task, task)

    def prune_all(self, tasks: list[SubtreeTask]) -> None:
        """Prune the tasks, the largest first so that the threads end together, and graft them."""
        for task in sorted(tasks, key=attrgetter("n"), reverse=True):
            self._pool.submit(self._work, Worker.prune_task, task)
        self._pool.join()
        for task in tasks:
            task.graft(True)

    def run_all(self, calls: list[Callable[[], None]]) -> None:
        """Make all the calls. This thread makes each that no other has begun, so it never waits for one."""
        futures = [self._pool.start(call) for call in calls[1:]]
        try:
            calls[0]()
            for call, future in zip(calls[1:], futures, strict=True):
                if future.cancel():
                    call()
        finally:  # they work in the caller's buffers, so even an error must wait for them
            begun = [future for future in futures if not future.cancel()]
            wait(begun)
        for future in begun:
            future.result()

    def _work(
        self, job: Callable[[Worker, BaseParallelGrower, SubtreeTask], None], task: SubtreeTask
    ) -> None:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker()
        job(worker, self, task)
        self._idle.append(worker)
