package io.jmpi.tests.simulation;

import io.jmpi.Comm;
import io.jmpi.collectives.Catalogue;
import io.jmpi.core.comm.Blueprints;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.Job;
import io.jmpi.core.comm.Membership;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.recovery.Survival;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.runtime.Wiring;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.core.shm.SheetLender;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.fabric.SimulatedFabric;
import io.jmpi.spi.Connections;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.WindowFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Real engines on simulated hosts, with one network inside hosts and another between them. Each rank has four
 * communicators: the world and one in another order for any traffic, and one for each thread's blocking calls.
 */
final class Cluster {
    static final int TRAFFIC_COMMS = 2;
    static final int MAIN_COMM = 2;
    static final int SECOND_COMM = 3;

    private static final PlannerProvider PLANNERS = Objects.requireNonNull(PlannerProvider.installed());

    /** For ranks with no shared memory, which must get no board when they shrink. Having nothing, it never changes. */
    private static final SheetLender EMPTY_LENDER = emptyLender();

    final int size;
    final boolean hasBoards;
    final List<Rank> ranks = new ArrayList<>();
    final Map<String, String> properties = new TreeMap<>();
    private final Network inside;
    private final Network between;
    private final Hosts hosts;
    private final Run run;
    private final List<SheetLender> lenders = new ArrayList<>();

    /** By communicator and member. */
    private final int[][] sheets = new int[SECOND_COMM + 1][];

    final String progress;
    private final @Nullable SharedMemory memory;
    private final @Nullable SimulatedFabric fabric;

    /** By rank: the one inside its host, and then the one between hosts if there are several. */
    private final List<List<Port>> ports = new ArrayList<>();

    Cluster(Run run, boolean transfersFail, int size) {
        this.run = run;
        this.size = size;
        inside = new Network(run, size, transfersFail);
        between = new Network(run, size, transfersFail);
        memory = run.chance(35) ? new SharedMemory(run, size) : null;
        int[] labels = new int[size];
        int hostCount = memory == null ? run.oneOf(1, 2, 3, 100) : run.oneOf(1, 1, 2);
        Arrays.setAll(labels, _ -> run.below(hostCount));
        hosts = new Hosts(labels, run.chance(30));
        hasBoards = memory != null;
        progress = run.oneOf(List.of("on-demand", "on-demand", "on-demand", "none", "dedicated"));
        run.reached.add("progress " + progress);
        chooseSettings();
        Settings settings = new Settings(properties, Map.of());
        Planner planner = PLANNERS.planner(settings);
        fabric = hosts.count() > 1 && run.chance(40) ? new SimulatedFabric(new FabricWorld(run), size, settings) : null;
        int turn = run.below(size);
        for (int rank = 0; rank < size; rank++) {
            lenders.add(memory == null ? EMPTY_LENDER : new SheetLender(memory.host(rank, neighbours(rank))));
        }
        for (int index = 0; index <= SECOND_COMM; index++) {
            sheets[index] = each(SheetLender.NONE);
            boolean wide = run.chance(50);
            for (int member = 0; member < size && hasBoards; member++) {
                int rank = index == 1 ? Math.floorMod(turn - member, size) : member;
                sheets[index][member] = lenders.get(rank).take(wide, -1 - index);
            }
        }
        for (int rank = 0; rank < size; rank++) {
            ranks.add(assemble(rank, settings, planner, turn));
        }
    }

    private static SheetLender emptyLender() {
        SheetLender lender = new SheetLender(new Host(0, new Mailbox[] {Mailbox.inProcess(0)}, false));
        int owner = 1;
        while (lender.take(true, owner) != SheetLender.NONE) {
            owner++;
        }
        return lender;
    }

    private Rank assemble(int rank, Settings settings, Planner planner, int turn) {
        Host host = memory == null ? new Host(rank, new Mailbox[size], false) : memory.host(rank, neighbours(rank));
        Port local = memory == null ? inside.port(rank) : memory.port(rank, host, settings);
        Port remote = hosts.count() == 1
                ? null
                : fabric == null ? between.port(rank) : new Port(run, rank, fabric.transport(rank), null);
        Floors floors = new Floors(
                new Wiring(rank, size, local, neighbours(rank), remote, host, hosts, 0),
                settings,
                new SeededScheduler(run, host, rank, progress.equals("dedicated")));
        ports.add(remote == null ? List.of(local) : List.of(local, remote));
        ports.getLast().forEach(port -> port.engine = floors.engine);

        Job job = new BareJob(planner, new Blueprints(), host, hosts, lenders.get(rank), floors.survival);
        List<Comm> comms = new ArrayList<>();
        Map<Integer, Board> boards = new HashMap<>();
        for (int index = 0; index <= SECOND_COMM; index++) {
            IntUnaryOperator place = index == 1 ? member -> Math.floorMod(turn - member, size) : member -> member;
            int[] order = IntStream.range(0, size).map(place).toArray();
            Context context = index == 0
                    ? floors.home.world
                    : new Context(floors.home, place.applyAsInt(rank), order, each(floors.home.newContextId()));
            Hosts ordered = hosts.select(order);
            BoardRunner runner = BoardRunner.of(context, ordered, host, sheets[index]);
            comms.add(new Communicator(job, new Membership(context, ordered, runner)));
            if (runner != null) {
                boards.put(index, runner.board);
            }
        }
        return new Rank(run, rank, floors, comms, boards);
    }

    private int[] each(int value) {
        int[] values = new int[size];
        Arrays.fill(values, value);
        return values;
    }

    private void chooseSettings() {
        properties.put("jmpi.progress", progress);
        properties.put("jmpi.survive", run.survives ? "on" : "off");
        properties.put(
                "jmpi.unexpected-budget", Integer.toString(size * run.oneOf(0, 300, 1000, 4000, 100_000, 600_000)));
        properties.put("jmpi.shm.eager-limit", Integer.toString(run.oneOf(0, 64, 400, 4096)));
        properties.put("jmpi.fabric.eager-limit", Integer.toString(run.oneOf(0, 200, 4096, 4096)));
        properties.put("jmpi.shm.piece", Integer.toString(run.oneOf(64, 128, 4096)));
        properties.put("jmpi.collective.piece", run.oneOf(List.of("auto", "8", "40", "256")));
        properties.put("jmpi.collective.radix", Integer.toString(run.oneOf(2, 3, 4, 8)));
        for (Collective collective : Collective.values()) {
            boolean auto = run.chance(15);
            boolean shared = hasBoards && hosts.count() == 1 && run.chance(60);
            properties.put(
                    setting(collective), auto ? "auto" : shared ? "shared" : run.oneOf(Catalogue.names(collective)));
        }
    }

    /** Whether ranks go on while their programs compute. */
    boolean hasHelpers() {
        return !progress.equals("none");
    }

    /** Elsewhere it would take too many frames. */
    boolean takesLongData() {
        return size <= 3 && "auto".equals(properties.get("jmpi.collective.piece"));
    }

    /** A longer message is announced on every route. */
    long eagerLimit() {
        return ports.getFirst().stream().mapToLong(Port::eagerLimit).max().orElseThrow();
    }

    private static String setting(Collective collective) {
        return "jmpi.collective." + collective.label();
    }

    String algorithm(Collective collective) {
        return collective.label() + " by " + properties.get(setting(collective));
    }

    /** The rank that has this number in one of the communicators. */
    Rank member(int comm, int member) {
        for (Rank rank : ranks) {
            if (rank.comms.get(comm).rank() == member) {
                return rank;
            }
        }
        throw new IllegalArgumentException("no member " + member);
    }

    /** The ranks of its host, with itself. */
    BitSet neighbours(int rank) {
        BitSet neighbours = new BitSet();
        for (int other : hosts.ranksOn(hosts.hostOf(rank))) {
            neighbours.set(other);
        }
        return neighbours;
    }

    void kill(int victim) {
        run.turns.freeze(victim);
        inside.kill(victim);
        between.kill(victim);
        if (fabric != null) {
            fabric.kill(victim);
        }
    }

    boolean shareHost(int rank, int peer) {
        return hosts.hostOf(rank) == hosts.hostOf(peer);
    }

    /** Unless its death is {@code certain}, the peer is only out of reach. */
    void tellOfLoss(int rank, int peer, boolean certain) {
        ports.get(rank).get(shareHost(rank, peer) ? 0 : 1).tellOfLoss(peer, certain);
    }

    void requireEmptyNetworks() {
        inside.requireEmpty();
        between.requireEmpty();
    }

    @Override
    public String toString() {
        return size + " ranks on hosts " + hosts + (memory == null ? "" : ", shared memory")
                + (fabric == null ? "" : ", a fabric") + " with " + properties;
    }

    /** Only what messages and collectives need. */
    private record BareJob(
            Planner planner, Blueprints blueprints, Host host, Hosts hosts, SheetLender sheets, Survival survival)
            implements Job {
        @Override
        public Tuner tuner() {
            return null;
        }

        @Override
        public Acquaintances acquaintances() {
            throw new UnsupportedOperationException("a simulation has one job");
        }

        @Override
        public Connections connections(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has one job");
        }

        @Override
        public SendBuffer sendBuffer() {
            throw new UnsupportedOperationException("a simulation makes no buffered sends");
        }

        @Override
        public Comm self() {
            throw new UnsupportedOperationException("a simulation has no communicator of one rank");
        }

        @Override
        public WindowFactory windows(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no windows");
        }

        @Override
        public FileFactory files(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no files");
        }

        @Override
        public TaskPoolFactory pools(Communicator comm) {
            throw new UnsupportedOperationException("a simulation has no pools");
        }

        @Override
        public void abort(int exitCode) {
            throw new AssertionError("a rank aborted with exit code " + exitCode);
        }
    }
}
