package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.Ints.BLANK;

import io.jmpi.Buf;
import io.jmpi.tests.collectives.Trial.Use;
import java.util.function.IntUnaryOperator;

/** Checks the collectives that move blocks of one length, with two buffers and in place. */
final class EvenMoves {
    private EvenMoves() {}

    /** What a barrier promises needs memory that ranks share, so here it only has to end. */
    static void barrier(Trial t) {
        t.check(t.comm::barrier, ops -> ops.barrier());
    }

    static void bcast(Trial t) {
        Use data = t.use("bcast", t.count, t.isRoot() ? t::mine : BLANK, i -> t.value(t.root, i));
        t.check(() -> t.comm.bcast(data.buf(), t.root), ops -> ops.bcast(data.buf(), t.root), data);
    }

    static void gather(Trial t) {
        Use own = t.unchanged("gather", t.count);
        Use blocks = t.use("gather", t.size * t.count, BLANK, t.isRoot() ? gathered(t) : BLANK);
        Buf<int[]> all = t.orNull(blocks.buf());
        t.check(() -> t.comm.gather(own.buf(), all, t.root), ops -> ops.gather(own.buf(), all, t.root), own, blocks);

        Use both = t.isRoot() ? t.use("gather in place", t.size * t.count, ownBlockOnly(t), gathered(t)) : own;
        t.check(() -> t.comm.gather(both.buf(), t.root), ops -> ops.gather(both.buf(), t.root), both);
    }

    static void scatter(Trial t) {
        Use blocks = t.unchanged("scatter", t.size * t.count);
        Use own = t.use("scatter", t.count, BLANK, i -> t.value(t.root, t.rank * t.count + i));
        Buf<int[]> all = t.orNull(blocks.buf());
        t.check(() -> t.comm.scatter(all, own.buf(), t.root), ops -> ops.scatter(all, own.buf(), t.root), blocks, own);

        Use both = t.isRoot() ? blocks : own;
        t.check(() -> t.comm.scatter(both.buf(), t.root), ops -> ops.scatter(both.buf(), t.root), both);
    }

    static void allgather(Trial t) {
        Use own = t.unchanged("allgather", t.count);
        Use all = t.use("allgather", t.size * t.count, BLANK, gathered(t));
        t.check(() -> t.comm.allgather(own.buf(), all.buf()), ops -> ops.allgather(own.buf(), all.buf()), own, all);

        Use both = t.use("allgather in place", t.size * t.count, ownBlockOnly(t), gathered(t));
        t.check(() -> t.comm.allgather(both.buf()), ops -> ops.allgather(both.buf()), both);
    }

    static void alltoall(Trial t) {
        IntUnaryOperator transposed = i -> t.value(i / t.count, t.rank * t.count + i % t.count);
        Use out = t.unchanged("alltoall", t.size * t.count);
        Use in = t.use("alltoall", t.size * t.count, BLANK, transposed);
        t.check(() -> t.comm.alltoall(out.buf(), in.buf()), ops -> ops.alltoall(out.buf(), in.buf()), out, in);

        Use both = t.use("alltoall in place", t.size * t.count, t::mine, transposed);
        t.check(() -> t.comm.alltoall(both.buf()), ops -> ops.alltoall(both.buf()), both);
    }

    private static IntUnaryOperator gathered(Trial t) {
        return i -> t.value(i / t.count, i % t.count);
    }

    private static IntUnaryOperator ownBlockOnly(Trial t) {
        IntUnaryOperator gathered = gathered(t);
        return i -> (i / t.count == t.rank ? gathered : BLANK).applyAsInt(i);
    }
}
