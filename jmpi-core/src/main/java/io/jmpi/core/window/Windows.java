package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Phase;
import io.jmpi.Window;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.RemoteWindow;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Sleepers;
import io.jmpi.spi.BufView;
import io.jmpi.spi.WindowFactory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes windows over one communicator. Each gets a private copy of it. */
public record Windows(Communicator comm) implements WindowFactory {
    /** Far beyond any machine, and low enough that the sum over a host cannot overflow. */
    private static final long MOST_BYTES = 1L << 48;

    /** Set beside a rank's unit if it has RDMA. */
    private static final long MAY_SHARE = 1L << Integer.SIZE;

    /** Parts that need not be contiguous do not share cache lines. */
    private static final long ALIGNMENT = 128;

    @Override
    public Window create(Buf<?> memory, int unit) {
        try (Phase _ = comm.asOneCall("Window.create")) {
            BufView<?> view = checks().exposable("create", memory);
            WindowRegion region = new WindowRegion(0, view.base(), view.offset(), view.bytes());
            return overOwnMemory(Window.Kind.CREATED, "create", view.bytes(), unit, region);
        }
    }

    @Override
    public Window dynamic() {
        try (Phase _ = comm.asOneCall("Window.dynamic")) {
            return overOwnMemory(Window.Kind.DYNAMIC, "dynamic", Long.MAX_VALUE, 1, null);
        }
    }

    private Window overOwnMemory(Window.Kind kind, String name, long bytes, int unit, @Nullable WindowRegion region) {
        Communicator own = checkAndSplit(name, bytes, unit);
        Target[] targets = gather(own, bytes, unit, false);
        BoardRunner runner = own.membership().board();
        for (int member = 0; runner != null && member < runner.board.size(); member++) {
            targets[runner.rankOf(member)].control =
                    new Control(runner.board.spare(member), runner.board.sleepers, runner.board);
        }
        Control control = targets[comm.rank()].control;
        if (control == null) {
            control = new Control(Arena.ofAuto().allocate(Control.BYTES, ALIGNMENT), sleepers(comm.rank()), null);
        }
        targets[comm.rank()] = targets[comm.rank()].inReach(new Part(control, region), null);
        return new RuntimeWindow(kind, own, targets, comm.size() > 1, null, null);
    }

    @Override
    @SuppressWarnings("MustBeClosedChecker") // the window owns the arena
    public Window allocate(long bytes, int unit, boolean shared) {
        try (Phase _ = comm.asOneCall(shared ? "Window.allocateShared" : "Window.allocate")) {
            String name = shared ? "allocateShared" : "allocate";
            if (bytes > MOST_BYTES) {
                throw checks().error(ErrorClass.NO_MEM, name, -1, bytes + " bytes are more than a window can hold");
            }
            Communicator own = checkAndSplit(name, bytes, unit);
            RemoteWindow remote =
                    shared ? null : RemoteWindow.over(own.membership().context(), Tags.UNUSED);
            Target[] targets = gather(own, bytes, unit, remote != null);
            boolean anyMayShare = false;
            for (Target target : targets) {
                anyMayShare |= target.mayShare;
            }
            Arena arena = remote == null ? Arena.ofShared() : remote.arena();
            try {
                int[] neighbours = shared ? everyone(name) : neighbours();
                String problem = map(own, neighbours, shared, arena, targets);
                if (problem != null && !shared) {
                    // Private memory, reached by messages, is slower but gives the same results.
                    neighbours = new int[] {comm.rank()};
                    problem = map(own, neighbours, false, arena, targets) == null
                            ? null
                            : "a rank cannot allocate its part";
                }
                if (problem != null) {
                    throw checks().error(ErrorClass.NO_MEM, name, -1, problem);
                }
                Window.Kind kind = shared ? Window.Kind.SHARED : Window.Kind.ALLOCATED;
                boolean served = neighbours.length < comm.size();
                if (anyMayShare) {
                    share(own, remote, targets);
                }
                Window window = new RuntimeWindow(kind, own, targets, served, arena, remote);
                own.membership().context().home.holdings.add(arena);
                return window;
            } catch (MpiException e) {
                if (remote != null) {
                    remote.abandon();
                }
                arena.close();
                own.close();
                throw e;
            }
        }
    }

    /** Each rank offers its part to RDMA if it can, and learns which others have. */
    private static void share(Communicator own, @Nullable RemoteWindow remote, Target[] targets) {
        MemorySegment part = Objects.requireNonNull(targets[own.rank()].memory);
        long[] ids = new long[own.size()];
        own.allgather(Buf.of(new long[] {remote == null ? RemoteWindow.NOT_SHARED : remote.share(part)}), Buf.of(ids));
        for (Target target : targets) {
            target.shareId = ids[target.rank];
        }
    }

    /** Lays out the neighbours' controls and then their parts, and fills in their targets. Returns why not, or null. */
    private @Nullable String map(
            Communicator own, int[] neighbours, boolean contiguous, Arena arena, Target[] targets) {
        long[] starts = new long[neighbours.length + 1];
        starts[0] = neighbours.length * Control.BYTES;
        int place = 0;
        for (int i = 0; i < neighbours.length; i++) {
            long bytes = targets[neighbours[i]].bytes;
            starts[i + 1] = starts[i] + (contiguous ? bytes : Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT);
            place = neighbours[i] == comm.rank() ? i : place;
        }
        Context context = comm.membership().context();
        HostMemory host = new HostMemory(own, neighbours, context.peerOf(neighbours[0]), context.home.settings);
        MemorySegment all =
                host.map(starts[neighbours.length], place == 0 ? 0 : starts[place], starts[place + 1], arena);
        if (all == null) {
            return host.problem();
        }
        Sleepers lockers = sleepers(neighbours);
        for (int i = 0; i < neighbours.length; i++) {
            MemorySegment memory = all.asSlice(starts[i], targets[neighbours[i]].bytes);
            Control control = new Control(all.asSlice(i * Control.BYTES, Control.BYTES), lockers, null);
            // The region's base is the host's whole data, so that a shared window can give that out.
            WindowRegion region = new WindowRegion(0, all.asSlice(starts[0]), starts[i] - starts[0], memory.byteSize());
            targets[neighbours[i]] = targets[neighbours[i]].inReach(new Part(control, region), memory);
        }
        return null;
    }

    private Sleepers sleepers(int... ranks) {
        Context context = comm.membership().context();
        return new Sleepers(
                comm.job().host(), Arrays.stream(ranks).map(context::peerOf).toArray());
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
                String detail = "the ranks are on different hosts; split them by host first";
                throw checks().error(ErrorClass.WIN, name, rank, detail);
            }
            ranks[rank] = rank;
        }
        return ranks;
    }

    private Communicator checkAndSplit(String name, long bytes, int unit) {
        if (bytes < 0) {
            throw checks().error(ErrorClass.COUNT, name, -1, "the size " + bytes + " is negative");
        }
        if (unit < 1) {
            throw checks().error(ErrorClass.ARG, name, -1, "the displacement unit " + unit + " is not positive");
        }
        return comm.dependentCopy(true);
    }

    /** Every rank's size and unit, as targets that are reached by messages. */
    private static Target[] gather(Communicator own, long bytes, int unit, boolean mayShare) {
        long[] pairs = new long[2 * own.size()];
        own.allgather(Buf.of(new long[] {bytes, unit | (mayShare ? MAY_SHARE : 0)}), Buf.of(pairs));
        Target[] targets = new Target[own.size()];
        Arrays.setAll(targets, rank -> new Target(rank, (int) pairs[2 * rank + 1], pairs[2 * rank], null, null));
        for (Target target : targets) {
            target.mayShare = (pairs[2 * target.rank + 1] & MAY_SHARE) != 0;
        }
        Hosts hosts = own.membership().hosts();
        for (int rank : hosts.ranksOn(hosts.hostOf(own.rank()))) {
            targets[rank].isNear = true;
        }
        return targets;
    }

    private Checks checks() {
        return new Checks(comm.rank(), new Target[0]);
    }
}
