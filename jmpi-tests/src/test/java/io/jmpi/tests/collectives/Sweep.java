package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.Ints.BLANK;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.Request;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Checks every collective that moves data, in every mode, with two buffers and in place, from every root. Each rank
 * draws its own kinds of memory and offsets, from a fixed seed.
 */
final class Sweep {
    /** A buffer with its contents before and after a call. */
    private record Use(Ints ints, IntUnaryOperator before, IntUnaryOperator after) {
        Buf<int[]> buf() {
            return ints.buf;
        }
    }

    private static final List<Ints.Storage> STORAGES = List.of(Ints.Storage.values());

    private final Comm comm;
    private final int rank;
    private final int size;
    private final Mode mode;
    private final int count;
    private final Random random;

    /** Grows with each fill, so that data left from an earlier call or start cannot pass. */
    private int generation;

    private Sweep(Comm comm, Mode mode, int count, Random random) {
        this.comm = comm;
        this.rank = comm.rank();
        this.size = comm.size();
        this.mode = mode;
        this.count = count;
        this.random = random;
    }

    /** The counts are those of one rank's block. */
    static void run(Comm comm, int... counts) {
        Random random = new Random(comm.rank());
        for (int count : counts) {
            for (Mode mode : Mode.values()) {
                Sweep sweep = new Sweep(comm, mode, count, random);
                for (int root = 0; root < comm.size(); root++) {
                    sweep.bcast(root);
                    sweep.reduce(root);
                    sweep.gather(root);
                    sweep.scatter(root);
                }
                sweep.allreduce();
                sweep.allgather();
                sweep.alltoall();
            }
        }
    }

    private void bcast(int root) {
        Use data = use("bcast", 1, rank == root ? this::mine : BLANK, i -> value(root, i));
        check(() -> comm.bcast(data.buf(), root), ops -> ops.bcast(data.buf(), root), data);
    }

    private void reduce(int root) {
        Use data = unchanged("reduce", 1);
        Use sums = use("reduce", 1, BLANK, rank == root ? this::sum : BLANK);
        Buf<int[]> result = orNull(sums, root);
        check(
                () -> comm.reduce(data.buf(), result, Op.SUM, root),
                ops -> ops.reduce(data.buf(), result, Op.SUM, root),
                data,
                sums);

        Use both = rank == root ? use("reduce in place", 1, this::mine, this::sum) : data;
        check(() -> comm.reduce(both.buf(), Op.SUM, root), ops -> ops.reduce(both.buf(), Op.SUM, root), both);
    }

    private void gather(int root) {
        Use block = unchanged("gather", 1);
        Use blocks = use("gather", size, BLANK, rank == root ? this::gathered : BLANK);
        Buf<int[]> all = orNull(blocks, root);
        check(() -> comm.gather(block.buf(), all, root), ops -> ops.gather(block.buf(), all, root), block, blocks);

        Use both = rank == root ? use("gather in place", size, this::ownBlockOnly, this::gathered) : block;
        check(() -> comm.gather(both.buf(), root), ops -> ops.gather(both.buf(), root), both);
    }

    private void scatter(int root) {
        Use blocks = unchanged("scatter", size);
        Use block = use("scatter", 1, BLANK, i -> value(root, rank * count + i));
        Buf<int[]> all = orNull(blocks, root);
        check(() -> comm.scatter(all, block.buf(), root), ops -> ops.scatter(all, block.buf(), root), blocks, block);

        Use both = rank == root ? blocks : block;
        check(() -> comm.scatter(both.buf(), root), ops -> ops.scatter(both.buf(), root), both);
    }

    private void allreduce() {
        Use data = unchanged("allreduce", 1);
        Use sums = use("allreduce", 1, BLANK, this::sum);
        check(
                () -> comm.allreduce(data.buf(), sums.buf(), Op.SUM),
                ops -> ops.allreduce(data.buf(), sums.buf(), Op.SUM),
                data,
                sums);

        Use both = use("allreduce in place", 1, this::mine, this::sum);
        check(() -> comm.allreduce(both.buf(), Op.SUM), ops -> ops.allreduce(both.buf(), Op.SUM), both);
    }

    private void allgather() {
        Use block = unchanged("allgather", 1);
        Use all = use("allgather", size, BLANK, this::gathered);
        check(() -> comm.allgather(block.buf(), all.buf()), ops -> ops.allgather(block.buf(), all.buf()), block, all);

        Use both = use("allgather in place", size, this::ownBlockOnly, this::gathered);
        check(() -> comm.allgather(both.buf()), ops -> ops.allgather(both.buf()), both);
    }

    private void alltoall() {
        IntUnaryOperator transposed = i -> value(i / count, rank * count + i % count);
        Use out = unchanged("alltoall", size);
        Use in = use("alltoall", size, BLANK, transposed);
        check(() -> comm.alltoall(out.buf(), in.buf()), ops -> ops.alltoall(out.buf(), in.buf()), out, in);

        Use both = use("alltoall in place", size, this::mine, transposed);
        check(() -> comm.alltoall(both.buf()), ops -> ops.alltoall(both.buf()), both);
    }

    private void check(Runnable blocking, Function<Operations<?>, Request> request, Use... uses) {
        Runnable fill = () -> {
            generation++;
            for (Use use : uses) {
                use.ints().fill(use.before());
            }
        };
        mode.run(comm, fill, blocking, request, () -> {
            for (Use use : uses) {
                use.ints().expect(use.after());
            }
        });
    }

    private Use use(String operation, int blocks, IntUnaryOperator before, IntUnaryOperator after) {
        Ints.Storage storage = STORAGES.get(random.nextInt(STORAGES.size()));
        String description = mode + " " + operation + " on rank " + rank + " of " + size;
        return new Use(new Ints(storage, 3 * random.nextInt(2), blocks * count, description), before, after);
    }

    private Use unchanged(String operation, int blocks) {
        return use(operation + "'s input", blocks, this::mine, this::mine);
    }

    /** Away from the root, a buffer that only the root needs is either absent or left alone. */
    private Buf<int[]> orNull(Use use, int root) {
        return rank == root || random.nextBoolean() ? use.buf() : null;
    }

    private int value(int owner, int index) {
        return (owner + 1) * 1_000_003 + index * (2 * owner + 1) + generation * 7919;
    }

    private int mine(int index) {
        return value(rank, index);
    }

    private int sum(int index) {
        return IntStream.range(0, size).map(owner -> value(owner, index)).sum();
    }

    private int gathered(int index) {
        return value(index / count, index % count);
    }

    private int ownBlockOnly(int index) {
        return index / count == rank ? gathered(index) : BLANK.applyAsInt(index);
    }
}
