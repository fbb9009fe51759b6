package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.bench.suite.Definition.Figure;
import java.util.List;
import java.util.function.Function;

/** The eight tests of MPBench, written from their published description. A KB is 1,024 bytes. */
final class MpBench {
    private static final double KB_PER_SECOND = 1e6 / 1024;

    /** MPBench times long runs of calls, which may overlap each other. */
    private static final long RUN_NANOS = 10_000_000;

    private MpBench() {}

    static List<Definition> definitions() {
        Figure rate = Figure.rate("KB/s", point -> point.bytes * KB_PER_SECOND);
        return List.of(
                test(
                        "gap",
                        "time of a send in a stream, without the acknowledgement",
                        Figure.MICROS,
                        point -> Pair.ofEnds(point).sends(false)),
                test(
                        "roundtrip",
                        "a send and its answer",
                        Figure.rate("transactions/s", _ -> 1e6),
                        point -> Pair.ofEnds(point).pingPong(1)),
                test(
                        "bandwidth",
                        "a stream of sends, up to the acknowledgement",
                        rate,
                        point -> Pair.ofEnds(point).sends(true)),
                test(
                        "bidirectional",
                        "exchanges, with the bytes of both ways",
                        Figure.rate("KB/s", point -> 2.0 * point.bytes * KB_PER_SECOND),
                        point -> Pair.ofEnds(point).exchanges()),
                test("broadcast", "a run of broadcasts, up to every rank's acknowledgement", rate, MpBench::broadcasts)
                        .of(CollectiveCall.BCAST),
                test(
                                "reduce",
                                "a run of integer sums, on the slowest rank",
                                rate,
                                point -> run(CollectiveCall.REDUCE, point, point.count))
                        .of(CollectiveCall.REDUCE),
                test(
                                "allreduce",
                                "a run of integer sums, on the slowest rank",
                                rate,
                                point -> run(CollectiveCall.ALLREDUCE, point, point.count))
                        .of(CollectiveCall.ALLREDUCE),
                test(
                                "alltoall",
                                "a run of calls that share the size among the ranks, on the slowest rank",
                                Figure.rate(
                                        "KB/s",
                                        point -> (double) share(point) * point.ranks * Integer.BYTES * KB_PER_SECOND),
                                point -> run(CollectiveCall.ALLTOALL, point, share(point)))
                        .of(CollectiveCall.ALLTOALL));
    }

    private static Definition test(String name, String explanation, Figure figure, Function<Point, Kernel> kernel) {
        return Definition.timed("mpbench-" + name, explanation, Sweep.MPBENCH, figure, kernel);
    }

    /** The ints for each peer. */
    private static int share(Point point) {
        return Math.max(1, point.count / point.ranks);
    }

    private static Kernel run(CollectiveCall call, Point point, int count) {
        return new Kernel(Kernel.repeating(call.prepare(point, count)), 1, 1, RUN_NANOS);
    }

    private static Kernel broadcasts(Point point) {
        Kernel.Loop calls = Kernel.repeating(CollectiveCall.BCAST.prepare(point, point.count));
        Buf<int[]> acknowledgement = Buf.of(new int[1]);
        Kernel.Loop acknowledged = repeats -> {
            long start = System.nanoTime();
            calls.time(repeats);
            if (point.rank != 0) {
                point.world.send(acknowledgement, 0, 0);
                return 0;
            }
            for (int rank = 1; rank < point.ranks; rank++) {
                point.world.recv(acknowledgement, rank, 0);
            }
            return System.nanoTime() - start;
        };
        return new Kernel(acknowledged, 1, 1, RUN_NANOS);
    }
}
