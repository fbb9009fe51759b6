package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Window;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Sleepers;
import io.jmpi.spi.BufView;
import io.jmpi.spi.WindowFactory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes windows over one communicator. Each gets a private copy of it. */
public record Windows(Communicator comm) implements WindowFactory {
    /** Far beyond any machine, and low enough that the sum over a host cannot overflow. */
    private static final long MOST_BYTES = 1L << 48;

    /** Parts that need not be contiguous do not share cache lines. */
    private static final long ALIGNMENT = 128;

    @Override
    public Window create(Buf<?> memory, int unit) {
        BufView<?> view = checks().exposable("create", memory);
        Region region = new Region(0, view.base(), view.offset(), view.bytes());
        return overOwnMemory(Window.Kind.CREATED, gather("create", view.bytes(), unit), region);
    }

    @Override
    public Window dynamic() {
        return overOwnMemory(Window.Kind.DYNAMIC, gather("dynamic", Long.MAX_VALUE, 1), null);
    }

    private Window overOwnMemory(Window.Kind kind, Sizes sizes, @Nullable Region region) {
        Part own =
                new Part(new Control(Arena.ofAuto().allocate(Control.BYTES, ALIGNMENT), sleepers(comm.rank())), region);
        Target[] targets = sizes.remoteTargets();
        targets[comm.rank()] = sizes.target(comm.rank(), own, null);
        return new RuntimeWindow(kind, sizes.comm, targets, comm.size() > 1, null);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // the window owns the arena
    public Window allocate(long bytes, int unit, boolean shared) {
        String name = shared ? "allocateShared" : "allocate";
        if (bytes > MOST_BYTES) {
            throw checks().error(ErrorClass.NO_MEM, name, -1, bytes + " bytes are more than a window can hold");
        }
        Sizes sizes = gather(name, bytes, unit);
        Arena arena = Arena.ofShared();
        try {
            int[] neighbours = shared ? everyone(name) : neighbours();
            Target[] targets = sizes.remoteTargets();
            String problem = map(sizes, neighbours, shared, arena, targets);
            if (problem != null && !shared) {
                // Private memory, reached by messages, is slower but gives the same results.
                neighbours = new int[] {comm.rank()};
                problem = map(sizes, neighbours, false, arena, targets) == null
                        ? null
                        : "a rank cannot allocate its part";
            }
            if (problem != null) {
                throw checks().error(ErrorClass.NO_MEM, name, -1, problem);
            }
            Window.Kind kind = shared ? Window.Kind.SHARED : Window.Kind.ALLOCATED;
            return new RuntimeWindow(kind, sizes.comm, targets, neighbours.length < comm.size(), arena);
        } catch (MpiException e) {
            arena.close();
            sizes.comm.close();
            throw e;
        }
    }

    /** Lays out the neighbours' controls and then their parts, and fills in their targets. Returns why not, or null. */
    private @Nullable String map(Sizes sizes, int[] neighbours, boolean contiguous, Arena arena, Target[] targets) {
        long[] starts = new long[neighbours.length + 1];
        starts[0] = neighbours.length * Control.BYTES;
        int own = 0;
        for (int i = 0; i < neighbours.length; i++) {
            long bytes = sizes.bytes(neighbours[i]);
            starts[i + 1] = starts[i] + (contiguous ? bytes : Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT);
            own = neighbours[i] == comm.rank() ? i : own;
        }
        Context context = comm.membership().context();
        HostMemory host = new HostMemory(sizes.comm, neighbours, context.peerOf(neighbours[0]), context.home.settings);
        MemorySegment all = host.map(starts[neighbours.length], own == 0 ? 0 : starts[own], starts[own + 1], arena);
        if (all == null) {
            return host.problem();
        }
        Sleepers lockers = sleepers(neighbours);
        for (int i = 0; i < neighbours.length; i++) {
            MemorySegment memory = all.asSlice(starts[i], sizes.bytes(neighbours[i]));
            Control control = new Control(all.asSlice(i * Control.BYTES, Control.BYTES), lockers);
            // The region's base is the host's whole data, so that a shared window can give that out.
            Region region = new Region(0, all.asSlice(starts[0]), starts[i] - starts[0], memory.byteSize());
            targets[neighbours[i]] = sizes.target(neighbours[i], new Part(control, region), memory);
        }
        return null;
    }

    private Sleepers sleepers(int... ranks) {
        int[] peers = new int[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            peers[i] = comm.membership().context().peerOf(ranks[i]);
        }
        return new Sleepers(comm.job().host(), peers);
    }

    private int[] neighbours() {
        Hosts hosts = comm.membership().hosts();
        return hosts.ranksOn(hosts.hostOf(comm.rank()));
    }

    /** Ranks that were told to talk through the fabric may share memory all the same. */
    private int[] everyone(String name) {
        BitSet host = comm.job().host().members();
        int[] ranks = new int[comm.size()];
        for (int rank = 0; rank < ranks.length; rank++) {
            if (!host.get(comm.membership().context().peerOf(rank))) {
                throw checks().error(
                                ErrorClass.WIN,
                                name,
                                rank,
                                "the ranks are on different hosts; split them by host first");
            }
            ranks[rank] = rank;
        }
        return ranks;
    }

    private Sizes gather(String name, long bytes, int unit) {
        if (bytes < 0) {
            throw checks().error(ErrorClass.COUNT, name, -1, "the size " + bytes + " is negative");
        }
        if (unit < 1) {
            throw checks().error(ErrorClass.ARG, name, -1, "the displacement unit " + unit + " is not positive");
        }
        // Not dup, which would copy the program's attributes and topology.
        Communicator own = (Communicator) Objects.requireNonNull(comm.split(0, 0));
        long[] all = new long[2 * comm.size()];
        own.allgather(Buf.of(new long[] {bytes, unit}), Buf.of(all));
        return new Sizes(own, all);
    }

    private Checks checks() {
        return new Checks(comm.rank(), new Target[0]);
    }

    /** Every rank's size and unit, with the communicator that gathered them. */
    private static final class Sizes {
        final Communicator comm;
        private final long[] pairs;

        Sizes(Communicator comm, long[] pairs) {
            this.comm = comm;
            this.pairs = pairs;
        }

        long bytes(int rank) {
            return pairs[2 * rank];
        }

        Target target(int rank, @Nullable Part part, @Nullable MemorySegment memory) {
            return new Target(rank, (int) pairs[2 * rank + 1], bytes(rank), part, memory);
        }

        Target[] remoteTargets() {
            Target[] targets = new Target[comm.size()];
            for (int rank = 0; rank < targets.length; rank++) {
                targets[rank] = target(rank, null, null);
            }
            return targets;
        }
    }
}
