package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.inAllModes;
import static io.jmpi.tests.support.Expectations.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Intercomm;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Every rank computes what it should get from the seeds of the remote ranks' data. */
class InterCollectivesTest {
    @MpiTest(ranks = 5)
    void shortBlocksBetweenUnequalGroups(Comm world) {
        sweep(world, 1, 2);
        sweep(world, 3, 0);
        sweep(world, 3, 3);
    }

    @MpiTest(ranks = 5)
    void longBlocks(Comm world) {
        sweep(world, 2, 9_001);
    }

    @MpiTest(ranks = 5)
    void aBarrierWaitsForEveryRemoteRank(Comm world) {
        try (Intercomm inter = join(world, 1)) {
            if (world.rank() == 4) {
                world.recv(new int[0], 0, 0);
            }
            Request barrier = inter.nonblocking().barrier();
            if (world.rank() == 0) {
                assertFalse(barrier.await(Duration.ofMillis(50)));
                world.send(new int[0], 4, 0);
            }
            barrier.await();
            inter.barrier();
        }
    }

    @MpiTest(ranks = 5)
    void takesDerivedTypesAndConfinedSegments(Comm world) {
        boolean low = world.rank() < 2;
        try (Intercomm inter = join(world, 2);
                Arena arena = Arena.ofConfined()) {
            int[] sum = {-1, -1, -1};
            int[] own = {world.rank(), 99, 10 * world.rank()};
            inter.allreduce(Buf.of(own).strided(0, 2, 2), Buf.of(sum).strided(0, 2, 2), Op.SUM);
            assertArrayEquals(low ? new int[] {9, -1, 90} : new int[] {1, -1, 10}, sum);

            Datatype<int[]> pair = Datatype.INT.contiguous(2);
            MemorySegment best = arena.allocate(JAVA_INT, 2);
            MemorySegment mine = arena.allocateFrom(JAVA_INT, world.rank() % 4, world.rank());
            inter.allreduce(Buf.of(mine, pair), Buf.of(best, pair), Op.MAXLOC);
            assertArrayEquals(low ? new int[] {3, 3} : new int[] {1, 1}, best.toArray(JAVA_INT));

            int[] all = new int[2 * inter.remoteSize()];
            inter.allgather(Buf.of(own).strided(0, 2, 2), Buf.of(all));
            assertArrayEquals(low ? new int[] {2, 20, 3, 30, 4, 40} : new int[] {0, 0, 1, 10}, all);
        }
    }

    private static Intercomm join(Comm world, int lowSize) {
        boolean low = world.rank() < lowSize;
        try (Comm side = world.split(low ? 0 : 1, 0)) {
            return side.intercomm(0, world, low ? lowSize : 0, 0);
        }
    }

    private static void sweep(Comm world, int lowSize, int count) {
        try (Intercomm inter = join(world, lowSize)) {
            boolean low = world.rank() < lowSize;
            Trial trial = new Trial(inter, world.rank(), low ? lowSize : 0, count);
            trial.rooted(low);
            trial.rooted(!low);
            trial.reductions();
            trial.exchanges();
        }
    }

    /** {@code me} and {@code firstRemote} are ranks of the world, and so are the arguments of the data's functions. */
    private record Trial(Intercomm inter, int me, int firstRemote, int count) {
        int[] even(int from, int to) {
            return pattern(10L * from + to, count);
        }

        int[] uneven(int from, int to) {
            return pattern(10L * from + to, count * ((from + 2 * to) % 3));
        }

        int[] joined(IntFunction<int[]> block) {
            return remotes().mapToObj(block).flatMapToInt(IntStream::of).toArray();
        }

        Blocks<int[]> blocks(int[] all, IntFunction<int[]> block) {
            return Buf.of(all).blocks(remotes().map(r -> block.apply(r).length).toArray());
        }

        IntStream remotes() {
            return IntStream.range(firstRemote, firstRemote + inter.remoteSize());
        }

        int[] remoteSum(int length) {
            int[] sum = new int[length];
            remotes().mapToObj(r -> pattern(r, length)).forEach(data -> Arrays.setAll(sum, i -> sum[i] + data[i]));
            return sum;
        }

        void expect(int[] expected, int[] out, Runnable blocking, Function<Operations<?>, Request> request) {
            inAllModes(inter, out, blocking, request, () -> assertArrayEquals(expected, out));
        }

        /** The root is the last rank of its group. */
        void rooted(boolean rootIsLocal) {
            if (!rootIsLocal) {
                oppositeTheRoot();
            } else if (inter.rank() == inter.size() - 1) {
                asRoot(Intercomm.ROOT);
            } else {
                besideTheRoot(Comm.PROC_NULL);
            }
        }

        void asRoot(int root) {
            int[] none = {};
            Buf<int[]> unused = Buf.of(none);
            Buf<int[]> own = Buf.of(pattern(me, count));
            expect(none, none, () -> inter.bcast(own, root), in -> in.bcast(own, root));
            int[] sum = new int[count];
            expect(
                    remoteSum(count),
                    sum,
                    () -> inter.reduce(unused, Buf.of(sum), Op.SUM, root),
                    in -> in.reduce(unused, Buf.of(sum), Op.SUM, root));
            int[] all = joined(r -> even(r, me));
            expect(
                    all.clone(),
                    all,
                    () -> inter.gather(unused, Buf.of(all), root),
                    in -> in.gather(unused, Buf.of(all), root));
            int[] ragged = joined(r -> uneven(r, me));
            Blocks<int[]> into = blocks(ragged, r -> uneven(r, me));
            expect(
                    ragged.clone(),
                    ragged,
                    () -> inter.gatherv(unused, into, root),
                    in -> in.gatherv(unused, into, root));
            Buf<int[]> dealt = Buf.of(joined(r -> even(me, r)));
            expect(none, none, () -> inter.scatter(dealt, unused, root), in -> in.scatter(dealt, unused, root));
            Blocks<int[]> from = blocks(joined(r -> uneven(me, r)), r -> uneven(me, r));
            expect(none, none, () -> inter.scatterv(from, unused, root), in -> in.scatterv(from, unused, root));
        }

        void besideTheRoot(int root) {
            int[] kept = {-1};
            int[] out = new int[1];
            Buf<int[]> data = Buf.of(out);
            expect(kept, out, () -> inter.bcast(data, root), in -> in.bcast(data, root));
            expect(kept, out, () -> inter.reduce(data, null, Op.SUM, root), in -> in.reduce(data, null, Op.SUM, root));
            expect(kept, out, () -> inter.gather(data, null, root), in -> in.gather(data, null, root));
            expect(kept, out, () -> inter.gatherv(data, null, root), in -> in.gatherv(data, null, root));
            expect(kept, out, () -> inter.scatter(null, data, root), in -> in.scatter(null, data, root));
            expect(kept, out, () -> inter.scatterv(null, data, root), in -> in.scatterv(null, data, root));
        }

        void oppositeTheRoot() {
            int root = inter.remoteSize() - 1;
            int owner = firstRemote + root;
            int[] none = {};
            int[] out = new int[count];
            Buf<int[]> into = Buf.of(out);
            expect(pattern(owner, count), out, () -> inter.bcast(into, root), in -> in.bcast(into, root));
            Buf<int[]> own = Buf.of(pattern(me, count));
            expect(none, none, () -> inter.reduce(own, null, Op.SUM, root), in -> in.reduce(own, null, Op.SUM, root));
            Buf<int[]> block = Buf.of(even(me, owner));
            expect(none, none, () -> inter.gather(block, null, root), in -> in.gather(block, null, root));
            Buf<int[]> ragged = Buf.of(uneven(me, owner));
            expect(none, none, () -> inter.gatherv(ragged, null, root), in -> in.gatherv(ragged, null, root));
            expect(even(owner, me), out, () -> inter.scatter(null, into, root), in -> in.scatter(null, into, root));
            int[] share = uneven(owner, me);
            expect(
                    share.clone(),
                    share,
                    () -> inter.scatterv(null, Buf.of(share), root),
                    in -> in.scatterv(null, Buf.of(share), root));
        }

        void reductions() {
            int total = count * inter.size() * inter.remoteSize();
            Buf<int[]> own = Buf.of(pattern(me, total));
            int[] sum = remoteSum(total);
            int[] out = new int[total];
            Buf<int[]> all = Buf.of(out);
            expect(sum, out, () -> inter.allreduce(own, all, Op.SUM), in -> in.allreduce(own, all, Op.SUM));

            int[] ordered = new int[total];
            Arrays.setAll(ordered, _ -> Digits.of(remotes()));
            Buf<int[]> digit =
                    Buf.of(IntStream.generate(() -> me + 1).limit(total).toArray());
            expect(
                    ordered,
                    out,
                    () -> inter.allreduce(digit, all, Digits.OP),
                    in -> in.allreduce(digit, all, Digits.OP));

            int each = total / inter.size();
            int[] part = new int[each];
            expect(
                    Arrays.copyOfRange(sum, inter.rank() * each, (inter.rank() + 1) * each),
                    part,
                    () -> inter.reduceScatter(own, Buf.of(part), Op.SUM),
                    in -> in.reduceScatter(own, Buf.of(part), Op.SUM));

            // Rank 0 gets half, the last rank the rest, and those between nothing.
            int[] counts = new int[inter.size()];
            counts[0] = total / 2;
            counts[counts.length - 1] += total - total / 2;
            int start = IntStream.of(counts).limit(inter.rank()).sum();
            int[] share = new int[counts[inter.rank()]];
            expect(
                    Arrays.copyOfRange(sum, start, start + share.length),
                    share,
                    () -> inter.reduceScatterv(own.blocks(counts), Buf.of(share), Op.SUM),
                    in -> in.reduceScatterv(own.blocks(counts), Buf.of(share), Op.SUM));
        }

        void exchanges() {
            Buf<int[]> own = Buf.of(even(me, 0));
            int[] out = new int[count * inter.remoteSize()];
            Buf<int[]> all = Buf.of(out);
            expect(joined(r -> even(r, 0)), out, () -> inter.allgather(own, all), in -> in.allgather(own, all));
            Buf<int[]> each = Buf.of(joined(r -> even(me, r)));
            expect(joined(r -> even(r, me)), out, () -> inter.alltoall(each, all), in -> in.alltoall(each, all));

            Buf<int[]> block = Buf.of(uneven(me, 0));
            int[] ragged = joined(r -> uneven(r, 0));
            Blocks<int[]> shared = blocks(ragged, r -> uneven(r, 0));
            expect(ragged.clone(), ragged, () -> inter.allgatherv(block, shared), in -> in.allgatherv(block, shared));

            int[] expected = joined(r -> uneven(r, me));
            int[] mine = new int[expected.length];
            Blocks<int[]> from = blocks(joined(r -> uneven(me, r)), r -> uneven(me, r));
            Blocks<int[]> into = blocks(mine, r -> uneven(r, me));
            expect(expected, mine, () -> inter.alltoallv(from, into), in -> in.alltoallv(from, into));
            expect(
                    expected,
                    mine,
                    () -> inter.alltoallw(listed(from), listed(into)),
                    in -> in.alltoallw(listed(from), listed(into)));
        }

        List<Buf<int[]>> listed(Blocks<int[]> blocks) {
            return IntStream.range(0, inter.remoteSize())
                    .mapToObj(blocks::block)
                    .toList();
        }
    }

    /** Writing numbers one after the other is associative, but does not commute. */
    private static final class Digits {
        static final Op<int[]> OP = Op.ofInts(Digits::append);

        static int of(IntStream ranks) {
            return ranks.map(rank -> rank + 1).reduce(0, (left, right) -> 10 * left + right);
        }

        static int append(int left, int right) {
            int shifted = left;
            for (int rest = right; rest > 0; rest /= 10) {
                shifted *= 10;
            }
            return shifted + right;
        }
    }
}
