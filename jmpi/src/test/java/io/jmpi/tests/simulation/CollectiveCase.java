package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.Request;
import io.jmpi.core.schedule.Collective;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;

/** One collective call with random arguments, and its result worked out without any messages. */
final class CollectiveCase {
    private static final int LONG_WORDS = 4200;

    final Collective kind;
    final boolean inPlace;
    final boolean byBuffers;

    /** Whether a block is too long to be copied or reduced under the engine's lock. */
    final boolean isLong;

    private final Run run;
    private final int size;
    private final int root;
    private final int salt;
    private final boolean uneven;
    private final LongBinaryOperator function;
    private final Op<? super long[]> op;

    /** The words that one rank gives another. Only an all-to-all uses more than the first row. */
    private final int[][] counts;

    CollectiveCase(Run run, Cluster cluster, Collective kind) {
        this(run, cluster, kind, cluster.size);
    }

    /** For a communicator of so many of the cluster's ranks. */
    CollectiveCase(Run run, Cluster cluster, Collective kind, int size) {
        this.run = run;
        this.kind = kind;
        this.size = size;
        root = run.below(size);
        salt = run.below(1 << 30);
        byBuffers = kind == Collective.ALLTOALLV && run.chance(30);
        uneven = switch (kind) {
            case GATHERV, SCATTERV, ALLGATHERV, ALLTOALLV -> true;
            case REDUCE_SCATTER -> run.chance(50);
            default -> false;
        };
        inPlace = switch (kind) {
            case BCAST -> true;
            case REDUCE, ALLREDUCE, SCAN, EXSCAN, ALLTOALL -> run.chance(40);
            default -> false;
        };
        int bound = run.oneOf(3, 12, 40);
        isLong = !uneven && kind != Collective.BARRIER && cluster.takesLongData() && run.chance(25);
        int common = isLong ? LONG_WORDS : run.below(bound);
        counts = new int[size][size];
        for (int[] row : counts) {
            Arrays.setAll(row, _ -> uneven ? run.below(bound) : common);
        }
        boolean needsCommuting = cluster.algorithm(kind).equals("reduce-scatter by circulant");
        int operator = needsCommuting ? run.oneOf(1, 2) : run.below(3);
        function = operator == 0 ? CollectiveCase::compose : Long::sum;
        LongBinaryOperator own = this::applyAsProgram;
        op = operator == 0 ? Op.ofLongs(own) : operator == 1 ? Op.ofLongs(own).commutative() : Op.SUM;
    }

    /** The program's own operator runs without the lock, so anything may happen meanwhile. */
    private long applyAsProgram(long left, long right) {
        if (run.below(isLong ? LONG_WORDS : 20) == 0) {
            run.reached.add("own operator");
            run.turns.pass();
        }
        return function.applyAsLong(left, right);
    }

    /** Composes maps x -> ax + b, with a odd: associative, but not commutative. */
    private static long compose(long left, long right) {
        int factor = (int) (right >> 32) | 1;
        int a = ((int) (left >> 32) | 1) * factor;
        int b = (int) left * factor + (int) right;
        return (long) a << 32 | Integer.toUnsignedLong(b);
    }

    long[] input(int member, int round) {
        int count = switch (kind) {
            case BARRIER -> 0;
            case BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> counts[0][0];
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV -> counts[0][member];
            case SCATTER, SCATTERV, REDUCE_SCATTER -> start(counts[0], size);
            case ALLTOALL, ALLTOALLV -> start(counts[member], size);
        };
        return Run.data((long) salt << 16 | round << 8 | member, count);
    }

    void check(String name, int member, int round, Words in, Words out) {
        require(
                !hasResult(member) || out.holds(result(member, round)),
                () -> "member " + member + " got wrong data in round " + round + " of " + name + ": " + this);
        require(
                inPlace || in.holds(input(member, round)),
                () -> "member " + member + " had its input changed by " + name + ": " + this);
        if (isLong) {
            run.reached.add("long collective");
        }
    }

    private boolean hasResult(int member) {
        return switch (kind) {
            case REDUCE, GATHER, GATHERV -> member == root;
            case EXSCAN -> member > 0;
            default -> true;
        };
    }

    long[] result(int member, int round) {
        return switch (kind) {
            case BARRIER, BCAST -> input(root, round);
            case REDUCE, ALLREDUCE -> fold(size, round);
            case SCAN -> fold(member + 1, round);
            case EXSCAN -> fold(member, round);
            case REDUCE_SCATTER -> block(fold(size, round), counts[0], member);
            case SCATTER, SCATTERV -> block(input(root, round), counts[0], member);
            case GATHER, GATHERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV -> {
                boolean personal = kind == Collective.ALLTOALL || kind == Collective.ALLTOALLV;
                long[] all = new long[0];
                for (int from = 0; from < size; from++) {
                    long[] part = personal ? block(input(from, round), counts[from], member) : input(from, round);
                    all = Arrays.copyOf(all, all.length + part.length);
                    System.arraycopy(part, 0, all, all.length - part.length, part.length);
                }
                yield all;
            }
        };
    }

    private long[] fold(int members, int round) {
        long[] total = input(0, round);
        for (int member = 1; member < members; member++) {
            long[] next = input(member, round);
            Arrays.setAll(total, i -> function.applyAsLong(total[i], next[i]));
        }
        return total;
    }

    private static long[] block(long[] all, int[] lengths, int member) {
        return Arrays.copyOfRange(all, start(lengths, member), start(lengths, member + 1));
    }

    private static int start(int[] lengths, int member) {
        int start = 0;
        for (int i = 0; i < member; i++) {
            start += lengths[i];
        }
        return start;
    }

    <R extends Request> R call(Operations<R> calls, int member, Buf<long[]> in, Buf<long[]> out) {
        return switch (kind) {
            case BARRIER -> calls.barrier();
            case BCAST -> calls.bcast(in, root);
            case REDUCE -> inPlace ? calls.reduce(in, op, root) : calls.reduce(in, out, op, root);
            case ALLREDUCE -> inPlace ? calls.allreduce(in, op) : calls.allreduce(in, out, op);
            case SCAN -> inPlace ? calls.scan(in, op) : calls.scan(in, out, op);
            case EXSCAN -> inPlace ? calls.exscan(in, op) : calls.exscan(in, out, op);
            case GATHER -> calls.gather(in, out, root);
            case SCATTER -> calls.scatter(in, out, root);
            case ALLGATHER -> calls.allgather(in, out);
            case ALLTOALL -> inPlace ? calls.alltoall(in) : calls.alltoall(in, out);
            case GATHERV -> calls.gatherv(in, out.blocks(counts[0]), root);
            case SCATTERV -> calls.scatterv(in.blocks(counts[0]), out, root);
            case ALLGATHERV -> calls.allgatherv(in, out.blocks(counts[0]));
            case REDUCE_SCATTER ->
                uneven ? calls.reduceScatterv(in.blocks(counts[0]), out, op) : calls.reduceScatter(in, out, op);
            case ALLTOALLV -> {
                Blocks<long[]> outgoing = blocks(in, to -> counts[member][to]);
                Blocks<long[]> incoming = blocks(out, from -> counts[from][member]);
                yield byBuffers ? calls.alltoallw(list(outgoing), list(incoming)) : calls.alltoallv(outgoing, incoming);
            }
        };
    }

    /** The blocking form. */
    void call(Comm comm, Buf<long[]> in, Buf<long[]> out) {
        int member = comm.rank();
        Runnable call = switch (kind) {
            case BARRIER -> comm::barrier;
            case BCAST -> () -> comm.bcast(in, root);
            case REDUCE -> inPlace ? () -> comm.reduce(in, op, root) : () -> comm.reduce(in, out, op, root);
            case ALLREDUCE -> inPlace ? () -> comm.allreduce(in, op) : () -> comm.allreduce(in, out, op);
            case SCAN -> inPlace ? () -> comm.scan(in, op) : () -> comm.scan(in, out, op);
            case EXSCAN -> inPlace ? () -> comm.exscan(in, op) : () -> comm.exscan(in, out, op);
            case GATHER -> () -> comm.gather(in, out, root);
            case SCATTER -> () -> comm.scatter(in, out, root);
            case ALLGATHER -> () -> comm.allgather(in, out);
            case ALLTOALL -> inPlace ? () -> comm.alltoall(in) : () -> comm.alltoall(in, out);
            case GATHERV -> () -> comm.gatherv(in, out.blocks(counts[0]), root);
            case SCATTERV -> () -> comm.scatterv(in.blocks(counts[0]), out, root);
            case ALLGATHERV -> () -> comm.allgatherv(in, out.blocks(counts[0]));
            case REDUCE_SCATTER ->
                uneven
                        ? () -> comm.reduceScatterv(in.blocks(counts[0]), out, op)
                        : () -> comm.reduceScatter(in, out, op);
            case ALLTOALLV -> {
                Blocks<long[]> outgoing = blocks(in, to -> counts[member][to]);
                Blocks<long[]> incoming = blocks(out, from -> counts[from][member]);
                yield byBuffers
                        ? () -> comm.alltoallw(list(outgoing), list(incoming))
                        : () -> comm.alltoallv(outgoing, incoming);
            }
        };
        call.run();
    }

    private Blocks<long[]> blocks(Buf<long[]> all, IntUnaryOperator count) {
        int[] lengths = new int[size];
        Arrays.setAll(lengths, count);
        return all.blocks(lengths);
    }

    private List<Buf<long[]>> list(Blocks<long[]> blocks) {
        List<Buf<long[]>> list = new ArrayList<>();
        for (int member = 0; member < size; member++) {
            list.add(blocks.block(member));
        }
        return list;
    }

    @Override
    public String toString() {
        return (byBuffers ? "alltoallw" : kind.label()) + (inPlace ? " in place" : "") + " with root " + root
                + " and counts " + Arrays.toString(counts[0]);
    }
}
