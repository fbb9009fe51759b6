package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.Window;
import java.util.function.IntUnaryOperator;

/** Operations of rank 0 on the last rank's window, each completed by a flush, while the target stays passive. */
final class OneSided {
    private OneSided() {}

    static Kernel put(Point point) {
        Window window = point.window(i -> ~Point.datum(0, i), (i, _) -> Point.datum(0, i));
        Buf<int[]> data = point.outgoing(originCount(point));
        return onOrigin(point, () -> {
            window.put(data, point.last, 0);
            window.flush(point.last);
        });
    }

    static Kernel get(Point point) {
        IntUnaryOperator held = i -> Point.datum(point.last, i);
        Window window = point.window(held, (i, _) -> held.applyAsInt(i));
        Buf<int[]> result = point.incoming(originCount(point), held);
        return onOrigin(point, () -> {
            window.get(result, point.last, 0);
            window.flush(point.last);
        });
    }

    static Kernel accumulate(Point point) {
        Window window = point.window(_ -> 0, (i, repeats) -> repeats * Point.datum(0, i));
        Buf<int[]> data = point.outgoing(originCount(point));
        return onOrigin(point, () -> {
            window.accumulate(data, Op.SUM, point.last, 0);
            window.flush(point.last);
        });
    }

    static Kernel fetchAndOp(Point point) {
        Window window = point.window(_ -> 0, (i, repeats) -> repeats * Point.datum(0, i));
        Buf<int[]> data = point.outgoing(originCount(point));
        Buf<int[]> result = point.incoming(originCount(point), (i, repeats) -> (repeats - 1) * Point.datum(0, i));
        return onOrigin(point, () -> {
            window.fetchAndOp(data, result, Op.SUM, point.last, 0);
            window.flush(point.last);
        });
    }

    private static int originCount(Point point) {
        return point.rank == 0 ? point.count : 0;
    }

    private static Kernel onOrigin(Point point, Runnable operation) {
        return Kernel.single(1, point.rank == 0 ? Kernel.repeating(operation) : _ -> 0);
    }
}
