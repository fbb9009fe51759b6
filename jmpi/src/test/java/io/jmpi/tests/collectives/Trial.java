package io.jmpi.tests.collectives;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Operations;
import io.jmpi.Request;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** One rank's part in checking a collective with one mode, count and root. Each rank draws its own kinds of memory. */
final class Trial {
    /** A buffer with its contents before and after a call. */
    record Use(Ints ints, IntUnaryOperator before, IntUnaryOperator after) {
        Buf<int[]> buf() {
            return ints.buf;
        }
    }

    private static final List<Ints.Storage> STORAGES = List.of(Ints.Storage.values());

    final Comm comm;
    final int rank;
    final int size;
    final int root;

    /** The length of a block, or the greatest where they are uneven. */
    final int count;

    /** The same on all ranks. */
    final int seed;

    final Random ownRandom;
    private final Mode mode;

    /** Grows with each fill, so that data left from an earlier call or start cannot pass. */
    private int generation;

    Trial(Comm comm, Mode mode, int count, int root, int seed) {
        this.comm = comm;
        this.mode = mode;
        this.count = count;
        this.root = root;
        this.seed = seed;
        rank = comm.rank();
        size = comm.size();
        ownRandom = new Random(seed + 7919L * rank);
        generation = seed;
    }

    void check(Runnable blocking, Function<Operations<?>, Request> request, Use... uses) {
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

    Use use(String operation, int length, IntUnaryOperator before, IntUnaryOperator after) {
        Ints.Storage storage = STORAGES.get(ownRandom.nextInt(STORAGES.size()));
        String description = mode + " " + operation + " on rank " + rank + " of " + size + ", root " + root;
        return new Use(new Ints(storage, 3 * ownRandom.nextInt(2), length, description), before, after);
    }

    Use unchanged(String operation, int length) {
        return use(operation + "'s input", length, this::mine, this::mine);
    }

    /** Away from the root, a buffer that only the root needs is either absent or left alone. */
    <T> T orNull(T buffer) {
        return isRoot() || ownRandom.nextBoolean() ? buffer : null;
    }

    boolean isRoot() {
        return rank == root;
    }

    int value(int owner, int index) {
        return (owner + 1) * 1_000_003 + index * (2 * owner + 1) + generation * 7919;
    }

    int mine(int index) {
        return value(rank, index);
    }

    /** From 0 to count, and the same on all ranks for the same key. */
    int unevenLength(int key) {
        return count * (((key + seed) * 0x9e3779b9) >>> 30) / 3;
    }
}
