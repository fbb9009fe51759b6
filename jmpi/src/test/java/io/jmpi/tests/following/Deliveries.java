package io.jmpi.tests.following;

import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ManyToMany;
import io.jmpi.ManyToManyOperations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs collectives on blocks of {@code length} ints that differ for each pair of ranks, and asserts what arrives. */
record Deliveries(Comm comm, int length) {
    /** The receiver of a block that is for all. */
    private static final int ALL = -1;

    /** In all three modes, with null for each buffer that the rank does not need. */
    void manyToMany(ManyToMany group, boolean scatter) {
        int rank = comm.rank();
        int[] outgoing = scatter ? joined(group.receivers(), to -> block(rank, to)) : block(rank, ALL);
        int[] expected = joined(group.senders(), from -> block(from, scatter ? rank : ALL));
        int[] incoming = new int[expected.length];
        Buf<int[]> out = Arrays.stream(group.senders()).anyMatch(r -> r == rank) ? Buf.of(outgoing) : null;
        Buf<int[]> in = Arrays.stream(group.receivers()).anyMatch(r -> r == rank) ? Buf.of(incoming) : null;
        Runnable check = () -> {
            if (in != null) {
                assertArrayEquals(expected, incoming);
                Arrays.fill(incoming, 0);
            }
        };
        if (scatter) {
            group.scatter(out, in);
        } else {
            group.bcast(out, in);
        }
        check.run();
        request(group.nonblocking(), scatter, out, in).await();
        check.run();
        try (PersistentRequest persistent = request(group.persistent(), scatter, out, in)) {
            for (int start = 0; start < 2; start++) {
                persistent.start();
                persistent.await();
                check.run();
            }
        }
    }

    private static <R extends Request> R request(
            ManyToManyOperations<R> calls, boolean scatter, @Nullable Buf<int[]> out, @Nullable Buf<int[]> in) {
        return scatter ? calls.scatter(out, in) : calls.bcast(out, in);
    }

    void alltoall(boolean inPlace) {
        int[] outgoing = joined(ranks(), to -> block(comm.rank(), to));
        int[] incoming = inPlace ? outgoing : new int[outgoing.length];
        if (inPlace) {
            comm.alltoall(Buf.of(incoming));
        } else {
            comm.alltoall(Buf.of(outgoing), Buf.of(incoming));
        }
        assertArrayEquals(joined(ranks(), from -> block(from, comm.rank())), incoming);
    }

    void allgather(boolean inPlace) {
        int[] own = block(comm.rank(), ALL);
        int[] all = joined(ranks(), from -> inPlace && from == comm.rank() ? own : new int[length]);
        if (inPlace) {
            comm.allgather(Buf.of(all));
        } else {
            comm.allgather(Buf.of(own), Buf.of(all));
        }
        assertArrayEquals(joined(ranks(), from -> block(from, ALL)), all);
    }

    void scatter(int root, boolean inPlace) {
        boolean isRoot = comm.rank() == root;
        int[] all = joined(ranks(), to -> block(root, to));
        int[] own = new int[length];
        if (inPlace) {
            comm.scatter(Buf.of(isRoot ? all : own), root);
        } else {
            comm.scatter(isRoot ? Buf.of(all) : null, Buf.of(own), root);
        }
        assertArrayEquals(
                block(root, comm.rank()),
                inPlace && isRoot ? Arrays.copyOfRange(all, root * length, (root + 1) * length) : own);
    }

    void bcast(int root, boolean blocking) {
        int[] data = comm.rank() == root ? block(root, ALL) : new int[length];
        if (blocking) {
            comm.bcast(Buf.of(data), root);
        } else {
            comm.nonblocking().bcast(Buf.of(data), root).await();
        }
        assertArrayEquals(block(root, ALL), data);
    }

    private int[] ranks() {
        return IntStream.range(0, comm.size()).toArray();
    }

    private int[] block(int from, int to) {
        return pattern(100L * from + to + 2, length);
    }

    private int[] joined(int[] ranks, IntFunction<int[]> blockOf) {
        int[] all = new int[ranks.length * length];
        for (int i = 0; i < ranks.length; i++) {
            System.arraycopy(blockOf.apply(ranks[i]), 0, all, i * length, length);
        }
        return all;
    }
}
