package io.jmpi.launch.remote;

import io.jmpi.launch.Binding;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Launcher;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.ControlService;
import io.jmpi.launch.pmi.DeathFeed;
import io.jmpi.launch.pmi.HostPmi;
import io.jmpi.launch.pmi.JobMonitor;
import io.jmpi.launch.pmi.PmiEvents;
import io.jmpi.launch.pmi.PmiService;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A world with no process: the launcher's real {@link RemoteHosts} and {@link PmiService}, and a real {@link Relay} and
 * {@link HostPmi} for each host, joined by {@link MemoryPipe}s. A rank is a virtual thread that speaks PMI.
 */
final class MemoryCluster implements RankEvents, PmiEvents, ControlService.Control {
    interface RankProgram {
        void run(Rank rank) throws IOException, InterruptedException;
    }

    record Rank(int number, HostPmi pmi, BlockingQueue<String> replies, OutputSink output) {
        String ask(String command) throws InterruptedException {
            pmi.request(number, "cmd=" + command, replies::add);
            return replies.take();
        }

        void put(String key, String value) throws InterruptedException {
            ask("put kvsname=k key=" + key + " value=" + value);
        }

        String get(String key) throws InterruptedException {
            String reply = ask("get kvsname=k key=" + key);
            return reply.substring(reply.lastIndexOf('=') + 1);
        }

        void print(String line) throws IOException, InterruptedException {
            byte[] bytes = (line + "\n").getBytes(StandardCharsets.UTF_8);
            output.write(bytes, bytes.length);
        }
    }

    final PmiService pmi;
    final RemoteHosts remote;
    final Queue<String> failures = new ConcurrentLinkedQueue<>();
    final Set<String> lostHosts = ConcurrentHashMap.newKeySet();
    final Map<Integer, String> outputOfRank = new ConcurrentHashMap<>();
    final Map<Integer, Host> hosts = new ConcurrentHashMap<>();

    /** Which connections fail. To be set before the job runs. */
    Predicate<Target> refused = _ -> false;

    private final int size;
    private final RankProgram program;
    private final Path folder;
    private final DeathFeed deaths = new DeathFeed();
    private final BitSet over = new BitSet();

    /** The ranks' class path is {@code files}, and each host keeps its copies in a folder below {@code folder}. */
    MemoryCluster(int hostCount, int ranksEach, int fanOut, List<String> files, Path folder, RankProgram program)
            throws IOException {
        this.size = hostCount * ranksEach;
        this.program = program;
        this.folder = folder;
        Program java = new Program.Java(List.of(), files, "Main", List.of());
        Map<String, HostPlan> plans = new LinkedHashMap<>();
        for (int host = 0; host < hostCount; host++) {
            SortedMap<Integer, RankSpec> ranks = new TreeMap<>();
            for (int rank = host * ranksEach; rank < (host + 1) * ranksEach; rank++) {
                ranks.put(rank, new RankSpec("h" + host, 0, java, Map.of(), null));
            }
            plans.put(
                    "h" + host,
                    new HostPlan("job", size, ranks, 0, Binding.NONE, JobSpec.NO_INPUT, Duration.ZERO, Set.of()));
        }
        int[] hostOfRank =
                IntStream.range(0, size).map(rank -> rank / ranksEach).toArray();
        pmi = new PmiService("job", hostOfRank, new int[size], this, new JobMonitor(size, (_, _) -> {}), "Main");
        RemoteHosts.World world = new RemoteHosts.World(
                Map.of(), new ControlService(pmi, deaths, this), pmi, this, this::sink, new StandardInput());
        Launcher launcher = new Launcher(Launcher.Kind.FORK, List.of(), fanOut, false);
        remote = new RemoteHosts(plans, launcher, world, _ -> target -> connect(null, target));
    }

    /** Returns when every rank has exited or is lost, or the job has failed, and the agents have ended. */
    void run() throws InterruptedException {
        remote.start();
        try {
            synchronized (this) {
                while (over.cardinality() < size && failures.isEmpty()) {
                    wait();
                }
            }
        } finally {
            remote.beginEnd(failures.isEmpty(), Duration.ZERO);
            remote.awaitEnd();
            deaths.close();
        }
    }

    /** An agent, with threads in place of the processes of its ranks. */
    final class Host {
        final Relay relay;

        private final Queue<MemoryPipe> pipes = new ConcurrentLinkedQueue<>();
        private final Queue<Thread> threads = new ConcurrentLinkedQueue<>();
        private final Map<Integer, BlockingQueue<String>> replies = new ConcurrentHashMap<>();
        private volatile boolean crashed;

        Host(String name) {
            relay = new Relay(target -> connect(this, target), folder.resolve(name), () -> name);
            Thread.startVirtualThread(() -> guard(this::obey));
        }

        /** What it holds for others is lost with it. */
        void crash() {
            crashed = true;
            severLinks();
            relay.leave();
        }

        void severLinks() {
            List.copyOf(pipes).forEach(MemoryPipe::sever);
        }

        private void obey() throws IOException, InterruptedException {
            Frame first = relay.take();
            if (first == null) {
                return;
            }
            Assignment assignment = Assignment.decode(first);
            HostPmi hostPmi = new HostPmi(assignment.plan(), new PmiUplink(relay));
            relay.copies.fetch(assignment.parcels().stream().map(Parcel::path).toList());
            relay.send(new Frame(Kind.STAGED, 0));
            for (Frame frame = relay.take(); frame != null; frame = relay.take()) {
                switch (frame.kind()) {
                    case START -> assignment.plan().ranks().keySet().forEach(rank -> start(rank, hostPmi));
                    case VALUES -> hostPmi.takeFromLauncher(frame.text());
                    case PMI ->
                        Objects.requireNonNull(replies.get(frame.number())).add(frame.text());
                    case FINISH, KILL -> relay.send(new Frame(Kind.DONE, 0));
                    default -> failed("unexpected " + frame.kind());
                }
            }
            threads.forEach(Thread::interrupt);
        }

        private void start(int number, HostPmi hostPmi) {
            Rank rank = new Rank(number, hostPmi, new LinkedBlockingQueue<>(), relay.streams.sink(2 * number));
            replies.put(number, rank.replies());
            threads.add(Thread.startVirtualThread(() -> guard(() -> {
                program.run(rank);
                hostPmi.onExit(number);
                relay.send(new Frame(Kind.EXITED, number, "0"));
            })));
        }

        private void guard(Work work) {
            try {
                work.run();
            } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
                if (!relay.hasEnded()) {
                    failed(e.toString());
                }
            }
        }
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private Carrier connect(@Nullable Host parent, Target target) throws IOException {
        if (refused.test(target)) {
            throw new IOException("refused");
        }
        Host child = hosts.computeIfAbsent(target.host(), _ -> new Host(target.name()));
        List<MemoryPipe> both = List.of(new MemoryPipe(), new MemoryPipe());
        child.pipes.addAll(both);
        if (parent != null) {
            parent.pipes.addAll(both);
        }
        if (child.crashed) {
            throw new IOException("its agent has gone");
        }
        CountDownLatch served = new CountDownLatch(1);
        Thread.startVirtualThread(() -> {
            Link link = new Link(both.getFirst().in, both.getLast().out);
            child.relay.serve(link);
            link.close();
            served.countDown();
        });
        return new Carrier() {
            @Override
            public Link connect() {
                return new Link(both.getLast().in, both.getFirst().out);
            }

            @Override
            public String whyGone() {
                return "gone";
            }

            @Override
            public void cancel() {
                cut();
            }

            @Override
            public void cut() {
                both.forEach(MemoryPipe::sever);
            }

            @Override
            public void awaitEnd() throws InterruptedException {
                served.await();
            }
        };
    }

    private OutputSink sink(int stream) {
        return new OutputSink() {
            @Override
            public void write(byte[] bytes, int length) {
                outputOfRank.merge(stream / 2, new String(bytes, 0, length, StandardCharsets.UTF_8), String::concat);
            }

            @Override
            public void ended() {}
        };
    }

    @Override
    public synchronized void exited(int rank, int code) {
        over.set(rank);
        notifyAll();
    }

    @Override
    public void lost(String host, Set<Integer> ranks, Outcome cause) {
        lostHosts.add(host);
        for (int rank : ranks) {
            pmi.died(rank);
            exited(rank, 1);
        }
    }

    @Override
    public void fail(Outcome failure) {
        failed(String.valueOf(failure.failure()));
    }

    @Override
    public synchronized void failed(String cause) {
        failures.add(cause);
        notifyAll();
    }

    @Override
    public boolean hasFailed() {
        return !failures.isEmpty();
    }

    @Override
    public void aborted(int rank, int code) {
        failed("rank " + rank + " aborted");
    }

    @Override
    public void initialized(int rank) {}

    @Override
    public void enteredBarrier(int rank) {}

    @Override
    public void finalized(int rank) {}

    @Override
    public void survive() {
        remote.survive();
    }

    @Override
    public void accuse(int rank, String worldId, int accused, String cause) {}

    /** The answer is the verb, by which a rank can tell that it got its own. */
    @Override
    public String call(int rank, String verb, Iterator<String> words) {
        return verb;
    }

    @Override
    public String reportAllWorlds() {
        return "";
    }
}
