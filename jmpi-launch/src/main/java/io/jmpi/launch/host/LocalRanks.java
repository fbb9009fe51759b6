package io.jmpi.launch.host;

import io.jmpi.launch.Outcome;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.pmi.DeathFeed;
import io.jmpi.launch.pmi.PmiHandler;
import io.jmpi.launch.pmi.PmiServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The processes of this host's ranks. Each is watched by threads that sleep until it writes or exits. */
public final class LocalRanks implements AutoCloseable {
    private static final int CANNOT_START = 127;

    private final HostPlan plan;
    private final JobFiles files;
    private final PmiServer server;
    private final RankEvents events;
    private final OutputSink.Streams streams;
    private final DeathFeed deaths;
    private final Map<Integer, ProcessHandle> processes = new ConcurrentHashMap<>();
    private final Map<Integer, Thread> killers = new ConcurrentHashMap<>();
    private final List<OutputPump> pumps = new ArrayList<>();
    private OutputStream input = OutputStream.nullOutputStream();
    private volatile boolean suspended;

    /** Makes the job's private folder and its PMI server, and starts nothing yet. */
    public LocalRanks(HostPlan plan, PmiHandler pmi, RankEvents events, OutputSink.Streams streams) throws IOException {
        this(plan, pmi, events, streams, true);
    }

    /** If this process is killed, its ranks are ended all the same. Only {@code inLauncher} does a message say so. */
    public LocalRanks(HostPlan plan, PmiHandler pmi, RankEvents events, OutputSink.Streams streams, boolean inLauncher)
            throws IOException {
        this.plan = plan;
        this.events = events;
        this.streams = streams;
        this.deaths = pmi.deaths();
        this.files = JobFiles.create(plan, inLauncher);
        try {
            this.server = PmiServer.listen(files.socket(), plan.ranks().keySet(), plan.jobSize(), pmi);
        } catch (IOException e) {
            files.close();
            throw e;
        }
    }

    /**
     * Starts ranks until all run or the job has failed.
     *
     * @param inherited the variables of every rank, to which its own are added
     * @param inputSource of the rank that reads the job's input
     */
    public synchronized void start(Map<String, String> inherited, Redirect inputSource) {
        int rank = plan.ranks().firstKey();
        try {
            Processors processors =
                    Processors.forRanks(plan.binding(), plan.ranks().size());
            for (Map.Entry<Integer, RankSpec> entry : plan.ranks().entrySet()) {
                if (events.hasFailed()) {
                    return;
                }
                rank = entry.getKey();
                RankProcess process = new RankProcess(plan, rank, processes.size(), inherited);
                process.set(JobFiles.SOCKET_VARIABLE, files.socket().toString());
                process.set("PMI_ID", server.idOf(rank));
                if (entry.getValue().program() instanceof Program.Executable) {
                    process.set("PMI_PORT", server.loopbackPort());
                }
                boolean reads = rank == plan.inputRank();
                watch(rank, process.start(processors, reads ? inputSource : Redirect.from(new File("/dev/null"))));
            }
        } catch (IOException e) {
            // The JDK follows the cause with lines of guesses about itself.
            String cause = String.valueOf(e.getMessage()).split("\n", -1)[0].strip();
            events.fail(new Outcome(CANNOT_START, "cannot start rank " + rank + ": " + cause));
        }
    }

    /** Leads to the rank that reads the job's input, if that was started with a pipe. */
    public synchronized OutputStream input() {
        return input;
    }

    public void reply(int rank, String pmiLine) {
        server.reply(rank, pmiLine);
    }

    /** Does not wait for an {@link #end} that is under way, which SIGKILL cuts short. */
    public void signal(RankSignal signal) {
        if (signal == RankSignal.STOP || signal == RankSignal.CONT) {
            suspended = signal == RankSignal.STOP;
        }
        if (signal.reachesChildren()) {
            new ProcessTree(processes.values(), files.marker()).signal(signal);
        } else {
            Kill.send(signal, processes.values());
        }
    }

    /** Kills the rank, if it is this host's, and whatever it has started or left behind. It does not wait. */
    public void kill(int rank) {
        ProcessHandle process = processes.get(rank);
        if (process != null) {
            ProcessTree tree = new ProcessTree(List.of(process), files.marker(), "PMI_ID=" + server.idOf(rank));
            killers.computeIfAbsent(
                    rank,
                    _ -> Thread.ofPlatform().daemon().name("jmpiexec-kill").start(tree::kill));
        }
    }

    /** Ends the ranks and whatever they started, and removes what they had no time to remove. */
    public synchronized void end(Duration grace) {
        if (suspended) {
            signal(RankSignal.CONT);
        }
        new ProcessTree(processes.values(), files.marker()).end(grace);
        // Before the output is drained, which a stalled reader can hold up.
        files.removeSharedMemory();
        files.close();
    }

    /** To be called when the ranks have exited. */
    public void drainOutput() {
        long since = System.nanoTime();
        for (OutputPump pump : pumps) {
            pump.drain(since);
        }
    }

    @Override
    public void close() {
        server.close();
        if (!killers.isEmpty() || !deaths.isEmpty()) {
            sweepAfterDeaths();
        }
        files.close();
    }

    /** Only at the end, since a survivor may still have to open a dead rank's file. */
    private void sweepAfterDeaths() {
        try {
            for (Thread killer : killers.values()) {
                killer.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        files.removeSharedMemory();
    }

    private void watch(int rank, Process process) {
        processes.put(rank, process.toHandle());
        files.reaper().started(process.pid());
        if (rank == plan.inputRank()) {
            input = process.getOutputStream();
        }
        pump(2 * rank, process, process.getInputStream());
        pump(2 * rank + 1, process, process.getErrorStream());
        Thread.ofPlatform().daemon().name("jmpiexec-exit").start(new Runnable() {
            @Override
            public void run() {
                try {
                    int code = process.waitFor();
                    files.reaper().exited(process.pid());
                    server.retire(rank);
                    events.exited(rank, code);
                } catch (InterruptedException e) {
                    events.fail(new Outcome(1, "interrupted while watching rank " + rank));
                }
            }
        });
    }

    private void pump(int stream, Process process, InputStream source) {
        OutputPump pump = new OutputPump(process, source, streams.sink(stream), events);
        pumps.add(pump);
        Thread.ofPlatform().daemon().name("jmpiexec-output").start(pump);
    }
}
