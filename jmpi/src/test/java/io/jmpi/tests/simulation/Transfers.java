package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A network's bulk movers. They refuse at random, and copy late, so that memory that is reused too soon shows. */
final class Transfers {
    private final Run run;
    private final boolean tellsSender;
    private final int refusalPercent;
    private final int pacePercent;
    private final int failurePercent;
    private final Map<Long, Exposed> open = new HashMap<>();
    private final List<Task> tasks = new ArrayList<>();
    private long nextKey;
    private final BitSet dead = new BitSet();

    /** Something that will happen during one of the rank's polls. */
    private record Task(int rank, int pulledFrom, Runnable action) {}

    Transfers(Run run, boolean mayFail) {
        this.run = run;
        tellsSender = run.chance(50);
        refusalPercent = run.oneOf(0, 30);
        pacePercent = run.oneOf(2, 30);
        failurePercent = mayFail ? 20 : 0;
    }

    BulkMover mover(int rank) {
        return new Mover(rank);
    }

    void kill(int victim) {
        dead.set(victim);
    }

    void revokePulls(int rank, int peer) {
        tasks.replaceAll(task ->
                task.rank == rank && task.pulledFrom >= 0 && (peer == Transport.ALL_PEERS || peer == task.pulledFrom)
                        ? new Task(rank, -1, () -> {})
                        : task);
    }

    int advance(int rank, Effort effort) {
        int work = 0;
        for (int i = 0; i < tasks.size() && effort != Effort.PASSING; i++) {
            if (tasks.get(i).rank() == rank && (run.calm || run.chance(pacePercent))) {
                tasks.remove(i--).action().run();
                work++;
            }
        }
        return work;
    }

    /** Whether the rank has a pull to get on with, or with {@code ends} also the end of a transfer to hear of. */
    boolean hasWork(int rank, boolean ends) {
        for (Task task : tasks) {
            if (task.rank() == rank && (ends || task.pulledFrom() >= 0)) {
                return true;
            }
        }
        return false;
    }

    void requireNone() {
        require(open.isEmpty() && tasks.isEmpty(), () -> "exposures are left: " + open.keySet());
    }

    @SuppressWarnings("restricted") // the engines' leases keep both ranges alive
    private static void copy(long from, long to, long bytes) {
        MemorySegment.ofAddress(to)
                .reinterpret(bytes)
                .copyFrom(MemorySegment.ofAddress(from).reinterpret(bytes));
    }

    private final class Exposed implements BulkMover.Exposure {
        final long key = nextKey++;
        final long address;
        final long bytes;
        final BulkMover.Completion done;
        boolean revoked;
        boolean ended;

        Exposed(long address, long bytes, BulkMover.Completion done) {
            this.address = address;
            this.bytes = bytes;
            this.done = done;
        }

        /** Not the real address, which would make two runs of a seed differ. */
        @Override
        public long remoteAddress() {
            return ~key;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public boolean revoke() {
            revoked = run.mutation != Mutation.IGNORE_REVOCATION;
            ended = true;
            return false;
        }

        @Override
        public void close() {
            require(open.remove(key) != null, () -> "exposure " + key + " was closed twice");
        }
    }

    private final class Mover implements BulkMover {
        private final int rank;

        Mover(int rank) {
            this.rank = rank;
        }

        @Override
        public boolean takesHeap() {
            return false;
        }

        @Override
        public boolean tellsSender() {
            return tellsSender;
        }

        @Override
        public @Nullable Exposure expose(int peer, long address, long bytes, Completion done) {
            if (run.chance(refusalPercent)) {
                return null;
            }
            Exposed exposed = new Exposed(address, bytes, done);
            open.put(exposed.key, exposed);
            return exposed;
        }

        @Override
        public boolean pull(int peer, long remoteAddress, long key, long address, long bytes, Completion done) {
            require(bytes > 0 && remoteAddress == ~key, () -> "rank " + rank + " began an illegal pull");
            if (run.chance(refusalPercent)) {
                run.reached.add("pull refused");
                return false;
            }
            run.faults.onPull(peer);
            tasks.add(new Task(rank, peer, () -> fetch(peer, key, address, bytes, done)));
            return true;
        }

        private void fetch(int peer, long key, long address, long bytes, Completion done) {
            Exposed source = open.get(key);
            if (source == null || bytes > source.bytes) {
                throw new AssertionError("rank " + rank + " read memory that rank " + peer + " does not expose");
            }
            String failure =
                    dead.get(peer) || source.revoked || run.chance(failurePercent) ? "the transfer broke" : null;
            if (failure == null) {
                copy(source.address, address, run.mutation == Mutation.SHORT_TRANSFER ? bytes - Long.BYTES : bytes);
            } else {
                run.damaged = true;
            }
            run.record(rank, failure == null ? "pulled" : "pull failed", peer, key);
            if (tellsSender) {
                tasks.add(new Task(peer, -1, () -> {
                    run.record(peer, "sender told", rank, key);
                    if (!source.ended) {
                        source.done.onTransferred(failure);
                    }
                }));
            }
            done.onTransferred(failure);
        }
    }
}
