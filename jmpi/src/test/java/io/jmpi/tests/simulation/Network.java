package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Seeded transports that take every liberty that {@link Transport} allows, and no other unless the run is mutated. */
final class Network {
    private final Run run;
    private final List<Endpoint> endpoints = new ArrayList<>();
    private final @Nullable Transfers transfers;
    private final int pieceBytes;
    private final int eagerLimit;
    private final int linkFrames;
    private final int refusalPercent;
    private final boolean watchesSmallReceives;

    Network(Run run, int ranks, boolean transfersFail) {
        this.run = run;
        pieceBytes = run.oneOf(Transport.MIN_PAYLOAD, 72, 128, 1024);
        eagerLimit = run.oneOf(0, 24, 64, 200, 400, 4096);
        linkFrames = run.oneOf(1, 2, 5, 1000);
        refusalPercent = run.oneOf(0, 0, 10, 50);
        watchesSmallReceives = run.chance(50);
        transfers = run.chance(60) ? new Transfers(run, transfersFail) : null;
        for (int rank = 0; rank < ranks; rank++) {
            endpoints.add(new Endpoint(rank, ranks));
        }
    }

    Port port(int rank) {
        return new Port(run, rank, endpoints.get(rank), endpoints.get(rank));
    }

    /** Loses the tail of what the victim sent. */
    void kill(int victim) {
        for (Endpoint endpoint : endpoints) {
            Deque<Frame> link = endpoint.links.get(victim);
            for (int lost = run.below(link.size() + 1); lost > 0; lost--) {
                link.removeLast();
            }
        }
        if (transfers != null) {
            transfers.kill(victim);
        }
    }

    void requireEmpty() {
        for (Endpoint endpoint : endpoints) {
            require(!endpoint.hasFrames(), () -> "frames are left for rank " + endpoint.rank);
        }
        if (transfers != null) {
            transfers.requireNone();
        }
    }

    private final class Endpoint implements Transport, Bell {
        final int rank;

        /** What is on its way here, by sender. */
        final List<Deque<Frame>> links = new ArrayList<>();

        private final int[] delayPercent;
        private final @Nullable BulkMover mover;
        private @Nullable FrameSink sink;
        private boolean woken;

        /** By peer, from when it is known to have left. Its frames are no longer delayed then. */
        private final long[] leftAt;

        /** It lapses at every send and poll, and once it has ended a block. */
        private Interest watched = Interest.NONE;

        Endpoint(int rank, int ranks) {
            this.rank = rank;
            mover = transfers == null ? null : transfers.mover(rank);
            leftAt = new long[ranks];
            Arrays.fill(leftAt, Long.MAX_VALUE);
            delayPercent = new int[ranks];
            for (int peer = 0; peer < ranks; peer++) {
                links.add(new ArrayDeque<>());
                delayPercent[peer] = run.oneOf(0, 20, 60, 95);
            }
        }

        boolean hasFrames() {
            for (Deque<Frame> link : links) {
                if (!link.isEmpty()) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public void attach(FrameSink frames) {
            sink = frames;
        }

        @Override
        public int pieceBytes(long messageBytes) {
            return pieceBytes;
        }

        @Override
        public int packedPieceBytes(long messageBytes) {
            return MIN_PAYLOAD;
        }

        @Override
        public long eagerLimit() {
            return eagerLimit;
        }

        @Override
        public boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes) {
            require(
                    kind >= 1 && kind <= 0xffff && bytes <= pieceBytes,
                    () -> "rank " + rank + " sent an illegal frame");
            watched = Interest.NONE;
            Deque<Frame> link = endpoints.get(peer).links.get(rank);
            if (!run.closing && (link.size() >= linkFrames || (!run.calm && run.chance(refusalPercent)))) {
                run.reached.add("full queue");
                return false;
            }
            byte[] payload = new byte[bytes];
            Frame frame = new Frame(kind, first, second, MemorySegment.ofArray(payload));
            Memory.read(base, offset, frame.payload(), 0, bytes);
            run.mutation.enqueue(link, frame);
            return true;
        }

        @Override
        public int poll(Effort effort) {
            FrameSink frames = Objects.requireNonNull(sink);
            watched = Interest.NONE;
            int work = transfers == null ? 0 : transfers.advance(rank, effort);
            int start = run.below(links.size());
            for (int i = 0; i < links.size(); i++) {
                int peer = (start + i) % links.size();
                Deque<Frame> link = links.get(peer);
                // The sender may be killed while the sink has a frame, which shortens the link.
                for (int n = link.size();
                        n > 0 && (run.calm || hasLeft(peer) || !run.chance(delayPercent[peer]));
                        n = Math.min(n - 1, link.size())) {
                    Frame frame = link.remove();
                    work++;
                    if (!frames.onFrame(
                            peer,
                            frame.kind(),
                            frame.first(),
                            frame.second(),
                            Payload.of(frame.payload()),
                            0,
                            frame.bytes())) {
                        return work;
                    }
                }
            }
            return work;
        }

        @Override
        public @Nullable BulkMover bulk(int peer) {
            return mover;
        }

        /** What is on a link may have arrived, or may do so a moment later. */
        @Override
        public boolean watch(Interest interest) {
            boolean quiet = !hasWork(interest) || run.chance(50);
            watched = quiet ? interest : Interest.NONE;
            return quiet;
        }

        private boolean hasWork(Interest interest) {
            return switch (interest) {
                case NONE, POLLING -> false;
                case SMALL_RECEIVES -> watchesSmallReceives && hasUrgentFrames();
                case RENDEZVOUS -> hasUrgentFrames() || (transfers != null && transfers.hasWork(rank, false));
                case ANYTHING -> hasFrames() || (transfers != null && transfers.hasWork(rank, true));
            };
        }

        /** An urgent frame may be waiting for room on a full link. For that the engine does rely on its tick. */
        private boolean hasUrgentFrames() {
            for (Deque<Frame> link : links) {
                for (Frame frame : link) {
                    if ((frame.kind() & URGENT) != 0 || link.size() >= linkFrames) {
                        return true;
                    }
                }
            }
            return false;
        }

        @Override
        public boolean rings() {
            return woken || hasWork(watched);
        }

        @Override
        public void answer() {
            watched = hasWork(watched) ? Interest.NONE : watched;
            woken = false;
        }

        @Override
        public void block(long nanos) {
            throw new AssertionError("the port sleeps in its place");
        }

        @Override
        public void wake() {
            woken = true;
        }

        @Override
        public boolean hasLeft(int peer) {
            return leftAt[peer] <= run.turns.clock();
        }

        @Override
        public void revokePulls(int peer) {
            if (transfers != null) {
                transfers.revokePulls(rank, peer);
            }
        }

        /** Only ranks that survive leave before the others are done. */
        @Override
        public boolean leave() {
            for (int peer = 0; peer < endpoints.size() && run.survives; peer++) {
                endpoints.get(peer).leftAt[rank] = run.turns.clock() + run.oneOf(0, 0, 5_000_000, 100_000_000);
            }
            return true;
        }

        @Override
        public void addCounters(Map<String, Long> counters) {}

        @Override
        public void close() {}
    }
}
