package io.jmpi.bench.suite;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The collective operations, on ints. Rank 0 is the root, and reductions are sums. */
enum CollectiveCall {
    BARRIER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN,
    GATHERV,
    SCATTERV,
    ALLGATHERV,
    ALLTOALLV,
    ALLTOALLW,
    REDUCE_SCATTERV;

    private static final int ROOT = 0;

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The X of the setting {@code jmpi.collective.X} that chooses its algorithm. */
    String setting() {
        return switch (this) {
            case ALLTOALLW -> ALLTOALLV.label();
            case REDUCE_SCATTERV -> REDUCE_SCATTER.label();
            default -> label();
        };
    }

    /** Whether a buffer holds a block for each rank. */
    boolean hasBlocks() {
        return switch (this) {
            case BARRIER, BCAST, REDUCE, ALLREDUCE, SCAN, EXSCAN -> false;
            default -> true;
        };
    }

    /** Makes the buffers for a vector, or for blocks, of {@code count} ints, and returns the call on them. */
    Runnable prepare(Point point, int count) {
        Comm world = point.world;
        if (this == BARRIER) {
            return world::barrier;
        }
        boolean root = point.rank == ROOT;
        Buf<int[]> out = outgoing(point, count);
        Buf<int[]> in = incoming(point, count);
        int[] counts = new int[point.ranks];
        Arrays.fill(counts, count);
        return switch (this) {
            case BARRIER, BCAST -> () -> world.bcast(root ? out : in, ROOT);
            case REDUCE -> () -> world.reduce(out, root ? in : null, Op.SUM, ROOT);
            case ALLREDUCE -> () -> world.allreduce(out, in, Op.SUM);
            case GATHER -> () -> world.gather(out, root ? in : null, ROOT);
            case SCATTER -> () -> world.scatter(root ? out : null, in, ROOT);
            case ALLGATHER -> () -> world.allgather(out, in);
            case ALLTOALL -> () -> world.alltoall(out, in);
            case REDUCE_SCATTER -> () -> world.reduceScatter(out, in, Op.SUM);
            case SCAN -> () -> world.scan(out, in, Op.SUM);
            case EXSCAN -> () -> world.exscan(out, in, Op.SUM);
            case GATHERV -> {
                Blocks<int[]> all = root ? in.blocks(counts) : null;
                yield () -> world.gatherv(out, all, ROOT);
            }
            case SCATTERV -> {
                Blocks<int[]> all = root ? out.blocks(counts) : null;
                yield () -> world.scatterv(all, in, ROOT);
            }
            case ALLGATHERV -> {
                Blocks<int[]> all = in.blocks(counts);
                yield () -> world.allgatherv(out, all);
            }
            case ALLTOALLV -> {
                Blocks<int[]> from = out.blocks(counts);
                Blocks<int[]> to = in.blocks(counts);
                yield () -> world.alltoallv(from, to);
            }
            case ALLTOALLW -> {
                List<Buf<int[]>> from = slices(out, count);
                List<Buf<int[]>> to = slices(in, count);
                yield () -> world.alltoallw(from, to);
            }
            case REDUCE_SCATTERV -> {
                Blocks<int[]> all = out.blocks(counts);
                yield () -> world.reduceScatterv(all, in, Op.SUM);
            }
        };
    }

    private Buf<int[]> outgoing(Point point, int count) {
        boolean root = point.rank == ROOT;
        return point.outgoing(
                switch (this) {
                    case BCAST -> root ? count : 0;
                    case SCATTER, SCATTERV -> root ? count * point.ranks : 0;
                    case ALLTOALL, ALLTOALLV, ALLTOALLW, REDUCE_SCATTER, REDUCE_SCATTERV -> count * point.ranks;
                    default -> count;
                });
    }

    private Buf<int[]> incoming(Point point, int count) {
        boolean root = point.rank == ROOT;
        int all = count * point.ranks;
        int own = count * point.rank;
        return switch (this) {
            case BARRIER, BCAST -> point.incoming(root ? 0 : count, i -> Point.datum(ROOT, i));
            case REDUCE -> point.incoming(root ? count : 0, i -> Point.sum(point.ranks, i));
            case ALLREDUCE -> point.incoming(count, i -> Point.sum(point.ranks, i));
            case GATHER, GATHERV -> point.incoming(root ? all : 0, i -> Point.datum(i / count, i % count));
            case SCATTER, SCATTERV -> point.incoming(count, i -> Point.datum(ROOT, own + i));
            case ALLGATHER, ALLGATHERV -> point.incoming(all, i -> Point.datum(i / count, i % count));
            case ALLTOALL, ALLTOALLV, ALLTOALLW -> point.incoming(all, i -> Point.datum(i / count, own + i % count));
            case REDUCE_SCATTER, REDUCE_SCATTERV -> point.incoming(count, i -> Point.sum(point.ranks, own + i));
            case SCAN -> point.incoming(count, i -> Point.sum(point.rank + 1, i));
            // Rank 0 gets no result, so its buffer is not watched.
            case EXSCAN ->
                point.rank == 0 ? point.outgoing(count) : point.incoming(count, i -> Point.sum(point.rank, i));
        };
    }

    private static List<Buf<int[]>> slices(Buf<int[]> all, int count) {
        List<Buf<int[]>> slices = new ArrayList<>();
        for (long offset = 0; offset < all.count(); offset += count) {
            slices.add(all.slice(offset, count));
        }
        return slices;
    }
}
