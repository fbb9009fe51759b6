package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Request;
import java.util.ArrayList;
import java.util.List;

/** Benchmarks between a leader, which is timed, and its peer. A rank that is in no pair does nothing. */
final class Pair {
    private static final int WINDOW = 64;
    private static final int DATA = 0;
    private static final int SIGNAL = 1;

    private final Point point;
    private final Comm world;
    private final int peer;
    private final boolean leads;
    private final Buf<int[]> signal = Buf.of(new int[1]);

    private Pair(Point point, int peer) {
        this.point = point;
        this.peer = peer;
        world = point.world;
        leads = point.rank < peer;
    }

    /** Rank 0 and the last rank, which are on different hosts if any are. */
    static Pair ofEnds(Point point) {
        return new Pair(point, point.rank == 0 || point.rank == point.last ? point.last - point.rank : Comm.PROC_NULL);
    }

    /** Each rank of the lower half with one of the upper half. */
    static Pair ofHalves(Point point) {
        int pairs = point.ranks / 2;
        return new Pair(point, point.rank < 2 * pairs ? (point.rank + pairs) % (2 * pairs) : Comm.PROC_NULL);
    }

    /** A send and its answer, counted as so many operations. */
    Kernel pingPong(int operations) {
        Buf<int[]> out = outgoing(true);
        Buf<int[]> in = incoming();
        return Kernel.single(operations, paired(repeats -> {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                if (leads) {
                    world.send(out, peer, DATA);
                    world.recv(in, peer, DATA);
                } else {
                    world.recv(in, peer, DATA);
                    world.send(out, peer, DATA);
                }
            }
            return System.nanoTime() - start;
        }));
    }

    /** Blocking sends, and one acknowledgement. */
    Kernel sends(boolean timesAcknowledgement) {
        Buf<int[]> data = leads ? outgoing(true) : incoming();
        return Kernel.stream(point.bytes, 1, paired(repeats -> {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                if (leads) {
                    world.send(data, peer, DATA);
                } else {
                    world.recv(data, peer, DATA);
                }
            }
            long sent = System.nanoTime();
            signalLeader();
            return (timesAcknowledgement ? System.nanoTime() : sent) - start;
        }));
    }

    /** Both ranks receive, send and wait. */
    Kernel exchanges() {
        Buf<int[]> out = outgoing(true);
        Buf<int[]> in = incoming();
        return Kernel.stream(point.bytes, 1, paired(repeats -> {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                Request receive = world.irecv(in, peer, DATA);
                Request send = world.isend(out, peer, DATA);
                receive.await();
                send.await();
            }
            signalLeader();
            return System.nanoTime() - start;
        }));
    }

    /** Windows of non-blocking sends, each acknowledged. */
    Kernel windows(boolean bothWays) {
        int window = Math.clamp(Kernel.STREAM_BYTES / point.bytes, 2, WINDOW);
        boolean sends = leads || bothWays;
        boolean receives = !leads || bothWays;
        Buf<int[]> out = outgoing(sends);
        List<Buf<int[]>> slots = new ArrayList<>();
        for (int i = 0; receives && i < window; i++) {
            // As in OSU's tests, a window's messages share a buffer. To be validated, each needs its own.
            slots.add(i == 0 || point.validated ? incoming() : slots.getFirst());
        }
        Request[] requests = new Request[bothWays ? 2 * window : window];
        return Kernel.stream(point.bytes, window, paired(repeats -> {
            long start = System.nanoTime();
            for (int i = 0; i < repeats; i++) {
                int started = 0;
                for (; started < slots.size(); started++) {
                    requests[started] = world.irecv(slots.get(started), peer, DATA);
                }
                for (; started < requests.length; started++) {
                    requests[started] = world.isend(out, peer, DATA);
                }
                Request.awaitAll(requests);
                signalLeader();
            }
            return System.nanoTime() - start;
        }));
    }

    private Kernel.Loop paired(Kernel.Loop loop) {
        if (peer == Comm.PROC_NULL) {
            return _ -> 0;
        }
        return repeats -> {
            // The leader's clock starts only when its peer has left the barrier too.
            signalLeader();
            long nanos = loop.time(repeats);
            return leads ? nanos : 0;
        };
    }

    private void signalLeader() {
        if (leads) {
            world.recv(signal, peer, SIGNAL);
        } else {
            world.send(signal, peer, SIGNAL);
        }
    }

    private Buf<int[]> outgoing(boolean needed) {
        return point.outgoing(needed && peer != Comm.PROC_NULL ? point.count : 0);
    }

    private Buf<int[]> incoming() {
        return point.incoming(peer != Comm.PROC_NULL ? point.count : 0, index -> Point.datum(peer, index));
    }
}
