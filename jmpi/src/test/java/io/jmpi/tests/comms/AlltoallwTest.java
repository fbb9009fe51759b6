package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.inAllModes;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Expectations;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

class AlltoallwTest {
    /** The same length each way, so that it serves in place too. */
    private static int[] block(int from, int to) {
        return pattern(10L * from + to, (from + to) % 4 * (from + to == 1 ? Expectations.LARGE : 5));
    }

    @MpiTest(ranks = 4)
    void eachPairHasItsOwnTypeAndLength(Comm world) {
        int rank = world.rank();
        int[][] ints = new int[4][];
        double[][] doubles = new double[4][];
        List<Buf<?>> outgoing = new ArrayList<>();
        List<Buf<?>> incoming = new ArrayList<>();
        for (int peer = 0; peer < 4; peer++) {
            ints[peer] = new int[block(peer, rank).length];
            doubles[peer] = new double[ints[peer].length];
            outgoing.add(rank < peer ? Buf.of(block(rank, peer)) : Buf.of(widened(block(rank, peer))));
            incoming.add(peer < rank ? Buf.of(ints[peer]) : Buf.of(doubles[peer]));
        }
        inAllModes(
                world,
                () -> IntStream.range(0, 4).forEach(peer -> {
                    Arrays.fill(ints[peer], 0);
                    Arrays.fill(doubles[peer], 0);
                }),
                () -> world.alltoallw(outgoing, incoming),
                in -> in.alltoallw(outgoing, incoming),
                () -> IntStream.range(0, 4)
                        .forEach(peer -> assertArrayEquals(
                                widened(block(peer, rank)), peer < rank ? widened(ints[peer]) : doubles[peer])));
    }

    private static double[] widened(int[] values) {
        return IntStream.of(values).asDoubleStream().toArray();
    }

    @MpiTest(ranks = 3)
    void worksInPlace(Comm world) {
        int rank = world.rank();
        int[][] data = {block(rank, 0), block(rank, 1), block(rank, 2)};
        List<Buf<int[]>> buffers = List.of(Buf.of(data[0]), Buf.of(data[1]), Buf.of(data[2]));
        inAllModes(
                world,
                () -> IntStream.range(0, 3)
                        .forEach(peer -> System.arraycopy(block(rank, peer), 0, data[peer], 0, data[peer].length)),
                () -> world.alltoallw(buffers),
                in -> in.alltoallw(buffers),
                () -> assertArrayEquals(new int[][] {block(0, rank), block(1, rank), block(2, rank)}, data));
    }

    @MpiTest(ranks = 2)
    void confinedSegmentsWorkWhenBlocking(Comm world) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment data = arena.allocateFrom(JAVA_INT, 10 * world.rank(), 10 * world.rank() + 1);
            Buf<int[]> all = Buf.of(data, Datatype.INT);
            List<Buf<int[]>> halves = List.of(all.slice(0, 1), all.slice(1, 1));
            assertFails(ErrorClass.BUFFER, "confined", () -> world.nonblocking().alltoallw(halves));
            world.alltoallw(halves);
            assertArrayEquals(new int[] {world.rank(), 10 + world.rank()}, data.toArray(JAVA_INT));
        }
    }

    @MpiTest(ranks = 2)
    void misfitsAreReported(Comm world) {
        List<Buf<int[]>> ones = List.of(Buf.of(new int[1]), Buf.of(new int[1]));
        List<Buf<int[]>> twos = List.of(Buf.of(new int[2]), Buf.of(new int[2]));
        assertFails(ErrorClass.COUNT, "1 buffers for 2", () -> world.alltoallw(ones.subList(0, 1), twos));
        assertFails(ErrorClass.BUFFER, "overlap", () -> world.alltoallw(ones, ones));
        assertFails(ErrorClass.COUNT, "counts differ", () -> world.alltoallw(ones, twos));
        assertFails(ErrorClass.TRUNCATE, "does not fit", () -> world.alltoallw(twos, ones));
    }

    /** Sends the columns of a matrix, and receives them between each other in a second one. */
    @MpiTest(ranks = 3)
    void takesDerivedTypes(Comm world) {
        int rows = 20_000;
        int[] matrix = pattern(world.rank(), 3 * rows);
        int[] result = new int[3 * rows];
        int[] expected = new int[3 * rows];
        List<Buf<int[]>> outgoing = new ArrayList<>();
        List<Buf<int[]>> incoming = new ArrayList<>();
        for (int peer = 0; peer < 3; peer++) {
            outgoing.add(Buf.of(matrix).strided(peer, rows, 3));
            incoming.add(Buf.of(result).strided(peer, rows, 3));
            int[] theirs = pattern(peer, 3 * rows);
            for (int row = 0; row < rows; row++) {
                expected[3 * row + peer] = theirs[3 * row + world.rank()];
            }
        }
        inAllModes(
                world,
                result,
                () -> world.alltoallw(outgoing, incoming),
                in -> in.alltoallw(outgoing, incoming),
                () -> assertArrayEquals(expected, result));
    }
}
