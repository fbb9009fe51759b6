package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Mpi;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Pending;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The forms that find out the counts and return a new array. */
@Timeout(60)
class InferredCountsTest {
    private static final int[] LENGTHS = {0, 3, 1, 20_000};

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void blocking(int ranks) {
        Mpi.runThreads(ranks, world -> {
            int rank = world.rank();
            for (int root = 0; root < ranks; root++) {
                Buf<long[]> own = Buf.of(block(rank, root));
                assertGatheredAt(world, root, world.gathered(own, root));
                assertBlocksFor(world, root, world.allgathered(own));
                assertArrayEquals(
                        block(root, rank), world.scattered(rank == root ? outgoing(world) : null, Datatype.LONG, root));
                assertArrayEquals(block(root, root), world.broadcasted(rank == root ? own : null, Datatype.LONG, root));
            }
            assertBlocksFor(world, rank, world.exchanged(outgoing(world)));
        });
    }

    @Test
    void theResultDescribesItself() {
        Mpi.runThreads(
                3,
                world -> assertEquals(
                        "Gathered[6 elements from 3 ranks]",
                        world.allgathered(Buf.of(new int[world.rank() + 1])).toString()));
    }

    /** Each has two phases. They must not mix with each other's, whichever a rank waits for first. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 5})
    void allInFlightAtOnce(int ranks) {
        Mpi.runThreads(ranks, world -> {
            int rank = world.rank();
            Nonblocking started = world.nonblocking();
            List<Runnable> checks = new ArrayList<>();
            for (int root : IntStream.range(0, ranks).toArray()) {
                Buf<long[]> own = Buf.of(block(rank, root));
                Pending<Gathered<long[]>> atRoot = started.gathered(own, root);
                Pending<Gathered<long[]>> everywhere = started.allgathered(own);
                Pending<Gathered<long[]>> exchanged = started.exchanged(outgoing(world));
                Pending<long[]> part = started.scattered(rank == root ? outgoing(world) : null, Datatype.LONG, root);
                Pending<long[]> copy = started.broadcasted(rank == root ? own : null, Datatype.LONG, root);
                Pending<Long> value = started.bcastLong(-rank, root);
                checks.add(() -> assertGatheredAt(world, root, atRoot.get()));
                checks.add(() -> assertBlocksFor(world, root, everywhere.get()));
                checks.add(() -> assertBlocksFor(world, rank, exchanged.get()));
                checks.add(() -> assertArrayEquals(block(root, rank), part.get()));
                checks.add(() -> assertArrayEquals(block(root, root), copy.get()));
                checks.add(() -> assertEquals(-root, value.get()));
                assertEquals(ranks, world.allreduce(1, Op.SUM));
            }
            (rank % 2 == 0 ? checks : checks.reversed()).forEach(Runnable::run);
        });
    }

    private static long[] block(int from, int to) {
        long first = (from * 100L + to) << 32;
        return LongStream.range(first, first + LENGTHS[(from + 3 * to + 1) % LENGTHS.length])
                .toArray();
    }

    private static long[] joined(Comm comm, IntFunction<long[]> block) {
        return IntStream.range(0, comm.size())
                .mapToObj(block)
                .flatMapToLong(LongStream::of)
                .toArray();
    }

    private static Blocks<long[]> outgoing(Comm comm) {
        int[] counts = IntStream.range(0, comm.size())
                .map(to -> block(comm.rank(), to).length)
                .toArray();
        return Buf.of(joined(comm, to -> block(comm.rank(), to))).blocks(counts);
    }

    private static void assertGatheredAt(Comm comm, int root, Gathered<long[]> gathered) {
        if (comm.rank() == root) {
            assertBlocksFor(comm, root, gathered);
        } else {
            assertEquals(0, gathered.array().length);
        }
    }

    private static void assertBlocksFor(Comm comm, int to, Gathered<long[]> gathered) {
        assertArrayEquals(joined(comm, from -> block(from, to)), gathered.array());
        int offset = 0;
        for (int from = 0; from < comm.size(); from++) {
            assertEquals(offset, gathered.offset(from));
            assertEquals(block(from, to).length, gathered.count(from));
            offset += gathered.count(from);
        }
    }
}
