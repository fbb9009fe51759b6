package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.Ints.BLANK;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.tests.collectives.Trial.Use;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Checks the collectives that combine data against a loop over the ranks, with two buffers and in place. */
final class Reductions {
    enum Operator {
        PREDEFINED,
        COMMUTATIVE_LAMBDA,
        ORDERED_LAMBDA
    }

    private final Trial t;
    private final Comm comm;
    private final IntBinaryOperator function;
    private final Op<? super int[]> op;

    Reductions(Trial trial, Operator operator) {
        t = trial;
        comm = trial.comm;
        function = switch (operator) {
            case PREDEFINED -> Integer::sum;
            case COMMUTATIVE_LAMBDA -> (left, right) -> left + right + 1;
            case ORDERED_LAMBDA -> Reductions::compose;
        };
        op = switch (operator) {
            case PREDEFINED -> Op.SUM;
            case COMMUTATIVE_LAMBDA -> Op.ofInts(function).commutative();
            case ORDERED_LAMBDA -> Op.ofInts(function);
        };
    }

    /** Composes maps x → ax + b modulo 2^16, with an odd a in the upper half: associative, but not commutative. */
    static int compose(int first, int second) {
        int factor = (second >>> 16) | 1;
        return ((((first >>> 16) | 1) * factor) << 16) | ((first * factor + second) & 0xffff);
    }

    void reduce() {
        Use data = t.unchanged("reduce", t.count);
        Use out = t.use("reduce", t.count, BLANK, t.isRoot() ? over(t.size) : BLANK);
        Buf<int[]> result = t.orNull(out.buf());
        t.check(
                () -> comm.reduce(data.buf(), result, op, t.root),
                ops -> ops.reduce(data.buf(), result, op, t.root),
                data,
                out);

        Use both = t.isRoot() ? t.use("reduce in place", t.count, t::mine, over(t.size)) : data;
        t.check(() -> comm.reduce(both.buf(), op, t.root), ops -> ops.reduce(both.buf(), op, t.root), both);
    }

    void allreduce() {
        Use in = t.unchanged("allreduce", t.count);
        Use out = t.use("allreduce", t.count, BLANK, over(t.size));
        t.check(() -> comm.allreduce(in.buf(), out.buf(), op), ops -> ops.allreduce(in.buf(), out.buf(), op), in, out);

        Use both = t.use("allreduce in place", t.count, t::mine, over(t.size));
        t.check(() -> comm.allreduce(both.buf(), op), ops -> ops.allreduce(both.buf(), op), both);
    }

    void scan() {
        Use in = t.unchanged("scan", t.count);
        Use out = t.use("scan", t.count, BLANK, over(t.rank + 1));
        t.check(() -> comm.scan(in.buf(), out.buf(), op), ops -> ops.scan(in.buf(), out.buf(), op), in, out);

        Use both = t.use("scan in place", t.count, t::mine, over(t.rank + 1));
        t.check(() -> comm.scan(both.buf(), op), ops -> ops.scan(both.buf(), op), both);
    }

    void exscan() {
        Use in = t.unchanged("exscan", t.count);
        Use out = t.use("exscan", t.count, BLANK, t.rank == 0 ? BLANK : over(t.rank));
        t.check(() -> comm.exscan(in.buf(), out.buf(), op), ops -> ops.exscan(in.buf(), out.buf(), op), in, out);

        Use both = t.use("exscan in place", t.count, t::mine, t.rank == 0 ? t::mine : over(t.rank));
        t.check(() -> comm.exscan(both.buf(), op), ops -> ops.exscan(both.buf(), op), both);
    }

    void reduceScatter() {
        int first = t.rank * t.count;
        Use in = t.unchanged("reduceScatter", t.size * t.count);
        Use out = t.use("reduceScatter", t.count, BLANK, i -> combined(t.size, first + i));
        t.check(
                () -> comm.reduceScatter(in.buf(), out.buf(), op),
                ops -> ops.reduceScatter(in.buf(), out.buf(), op),
                in,
                out);

        Use both = t.use("reduceScatter in place", t.size * t.count, t::mine, replaced(first, t.count));
        t.check(() -> comm.reduceScatter(both.buf(), op), ops -> ops.reduceScatter(both.buf(), op), both);
        reduceScatterv();
    }

    private void reduceScatterv() {
        int[] counts = IntStream.range(0, t.size).map(t::unevenLength).toArray();
        int first = IntStream.of(counts).limit(t.rank).sum();
        int total = IntStream.of(counts).sum();
        Use in = t.unchanged("reduceScatterv", total);
        Use out = t.use("reduceScatterv", counts[t.rank], BLANK, i -> combined(t.size, first + i));
        Blocks<int[]> data = in.buf().blocks(counts);
        t.check(
                () -> comm.reduceScatterv(data, out.buf(), op),
                ops -> ops.reduceScatterv(data, out.buf(), op),
                in,
                out);

        Use both = t.use("reduceScatterv in place", total, t::mine, replaced(first, counts[t.rank]));
        Blocks<int[]> inPlace = both.buf().blocks(counts);
        t.check(() -> comm.reduceScatterv(inPlace, op), ops -> ops.reduceScatterv(inPlace, op), both);
    }

    private IntUnaryOperator replaced(int first, int count) {
        return i -> i >= first && i < first + count ? combined(t.size, i) : t.mine(i);
    }

    private IntUnaryOperator over(int ranks) {
        return i -> combined(ranks, i);
    }

    private int combined(int ranks, int index) {
        int result = t.value(0, index);
        for (int owner = 1; owner < ranks; owner++) {
            result = function.applyAsInt(result, t.value(owner, index));
        }
        return result;
    }
}
