package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.bench.AsynchronyProbe;
import io.jmpi.bench.Overlap;
import io.jmpi.bench.Progress;
import io.jmpi.bench.result.Measurement;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Overlap and progress as benchmarks of the suite. Their method gives medians only. */
final class Asynchrony {
    private static final Sweep SIZES = Sweep.of(List.of(64 << 10, 1 << 20, 4 << 20));

    private record Case(String label, Function<Point, Supplier<Request>> operation, boolean rankZeroFirst) {}

    private interface Reading {
        List<Measurement> take(Point point, String label, AsynchronyProbe probe);
    }

    private static final List<Case> CASES = List.of(
            new Case("send, sender first", point -> message(point, 0, point.last), true),
            new Case("send, receiver first", point -> message(point, 0, point.last), false),
            new Case("receive, receiver first", point -> message(point, point.last, 0), true),
            new Case("receive, sender first", point -> message(point, point.last, 0), false),
            new Case("allreduce", Asynchrony::allreduce, true));

    private Asynchrony() {}

    static List<Definition> definitions() {
        return List.of(
                definition("overlap", "share of a transfer that computation hides", Asynchrony::overlap),
                definition(
                        "progress", "share of a wait that a delay with no library call removes", Asynchrony::progress));
    }

    private static Definition definition(String name, String explanation, Reading reading) {
        return new Definition(
                name,
                explanation,
                SIZES,
                "",
                CASES.stream().map(each -> series(each, reading)).toList());
    }

    private static Definition.Series series(Case each, Reading reading) {
        return (point, sampler) -> {
            Supplier<Request> start = each.operation().apply(point);
            // Sampling the bare transfer settles the JIT, and validates it outside the probe's timed runs.
            sampler.warmUp(
                    point, Kernel.single(1, Kernel.repeating(() -> start.get().await())));
            point.reset();
            AsynchronyProbe probe =
                    new AsynchronyProbe(point.world, start, each.rankZeroFirst(), sampler.pointNanos / 2);
            List<Measurement> results = reading.take(point, each.label(), probe);
            point.check(1);
            return results;
        };
    }

    private static List<Measurement> overlap(Point point, String label, AsynchronyProbe probe) {
        Overlap overlap = probe.overlap();
        return List.of(
                percent(point, label, probe, overlap.transferNanos(), overlap.percent()),
                percent(point, label + ", all compute", probe, overlap.transferNanos(), overlap.percentAllComputing()),
                percent(point, label + ", hidden", probe, overlap.transferNanos(), overlap.percentHidden()));
    }

    /** There is no result if there was nothing to wait for. */
    private static List<Measurement> progress(Point point, String label, AsynchronyProbe probe) {
        Progress progress = probe.progress();
        return progress.percent().stream()
                .mapToObj(percent -> percent(point, label, probe, progress.waitNanos(), percent))
                .toList();
    }

    private static Measurement percent(
            Point point, String variant, AsynchronyProbe probe, double nanos, double percent) {
        return new Measurement(
                point.benchmark,
                variant,
                point.memory,
                point.ranks,
                point.bytes,
                probe.samples(),
                nanos / 1e3,
                null,
                null,
                percent,
                "%",
                null);
    }

    private static Supplier<Request> message(Point point, int sender, int receiver) {
        if (point.rank == sender) {
            Buf<int[]> out = point.outgoing(point.count);
            return () -> point.world.isend(out, receiver, 0);
        }
        boolean receives = point.rank == receiver;
        Buf<int[]> in = point.incoming(receives ? point.count : 0, i -> Point.datum(sender, i));
        return () -> point.world.irecv(in, receives ? sender : Comm.PROC_NULL, 0);
    }

    private static Supplier<Request> allreduce(Point point) {
        Buf<int[]> out = point.outgoing(point.count);
        Buf<int[]> in = point.incoming(point.count, i -> Point.sum(point.ranks, i));
        return () -> point.world.nonblocking().allreduce(out, in, Op.SUM);
    }
}
