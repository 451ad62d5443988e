"""Several threads on one tree. core/_pieces.pyx says why the tree stays the same.

A grower hands over the node in hand whenever few pieces are waiting, and goes on with its other nodes.
Until every thread has a piece, large nodes are shared by attribute (core/_stripes.pyx).
Pruning starts once all is grown: the subtrees below the top go to the threads, and the top is decided last.
"""

from collections.abc import Callable
from concurrent.futures import wait
from operator import attrgetter

from c45ens.common.threads import CancellablePool
from c45ens.tree.core._context import Context
from c45ens.tree.induction._grower import Worker
from c45ens.tree.parallel._subtrees import Piece, Sharing

FEWEST_CASES = 65  # a smaller subtree may be grown as bit masks, which cannot be handed over
CELLS_PER_PRUNED_CASE = 32  # pruning a case takes about as long as growing from this many cells


class Team(Sharing):
    """For one tree. A piece is worth its cost from `cells` on: its cases times the attributes."""

    def __init__(self, context: Context, pool: CancellablePool, cells: int, n_attributes: int) -> None:
        fewest_grown = max(cells // n_attributes, FEWEST_CASES)
        fewest_pruned = 1 + cells // CELLS_PER_PRUNED_CASE
        super().__init__(context, pool.jobs, fewest_grown, fewest_pruned, max(cells, FEWEST_CASES))
        self._pool = pool
        self._idle: list[Worker] = []
        self._pieces: list[Piece] = []

    def grow(self, grow_root: Callable[[], bool]) -> bool:
        """Grow the root and all that is handed over. True if every piece left its cases in place."""
        root = self._pool.submit(grow_root)
        self._pool.join()
        in_place = root.result() and all(piece.in_place for piece in self._pieces)
        while self._pieces:  # a piece was cut after its home, and so goes back before it
            self._pieces.pop().graft(in_place)
        return in_place

    def grow_later(self, piece: Piece) -> None:
        self._pieces.append(piece)
        self._pool.submit(self._work, Worker.grow_piece, piece)

    def prune_all(self, pieces: list[Piece]) -> None:
        for piece in sorted(pieces, key=attrgetter("n"), reverse=True):
            self._pool.submit(self._work, Worker.prune_piece, piece)
        self._pool.join()
        for piece in pieces:
            piece.graft(True)

    def run_all(self, calls: list[Callable[[], None]]) -> None:
        """The caller makes each call that no other thread has begun, so it never waits for a free one."""
        futures = [self._pool.start(call) for call in calls[1:]]
        try:
            calls[0]()
            for call, future in zip(calls[1:], futures, strict=True):
                if future.cancel():
                    call()
        finally:  # they work in the caller's buffers
            begun = [future for future in futures if not future.cancel()]
            wait(begun)
        for future in begun:
            future.result()

    def _work(self, job: Callable[[Worker, Sharing, Piece], None], piece: Piece) -> None:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker()
        job(worker, self, piece)
        self._idle.append(worker)
