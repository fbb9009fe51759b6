package io.jmpi.launch;

import io.jmpi.launch.pmi.PmiServer;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The processes of this host's ranks. Each is watched by threads that sleep until it writes or exits. */
final class LocalRanks {
    private static final String JOB_VARIABLE = "JMPIEXEC_JOB";

    private final JobSpec spec;
    private final JobFiles files;
    private final PmiServer server;
    private final Supervisor supervisor;
    private final LineMerger out;
    private final LineMerger err;
    private final List<ProcessHandle> processes = new ArrayList<>();
    private final List<OutputPump> pumps = new ArrayList<>();

    LocalRanks(JobSpec spec, JobFiles files, PmiServer server, Supervisor supervisor) {
        this.spec = spec;
        this.files = files;
        this.server = server;
        this.supervisor = supervisor;
        // One lock for both, because they often lead to the same pipe or terminal.
        Object outputLock = new Object();
        this.out = new LineMerger(spec.output().out(), outputLock);
        this.err = new LineMerger(spec.output().err(), outputLock);
    }

    /** Starts ranks until all run or the job has failed. */
    void start() {
        ProcessBuilder builder = new ProcessBuilder();
        Map<String, String> environment = builder.environment();
        removeOuterLauncher(environment);
        environment.put(JOB_VARIABLE, files.jobId());
        environment.put("JMPIEXEC_PMI_SOCKET", files.socket().toString());
        environment.put("PMI_SIZE", Integer.toString(spec.size()));
        environment.put("MPI_LOCALNRANKS", Integer.toString(spec.size()));
        for (int rank = 0; rank < spec.size() && supervisor.outcome().succeeded(); rank++) {
            builder.command(RankJvm.command(spec.ranks().get(rank).program(), spec.size()));
            environment.putAll(spec.ranks().get(rank).environment());
            environment.put("PMI_ID", Integer.toString(rank));
            environment.put("PMI_RANK", Integer.toString(rank));
            environment.put("MPI_LOCALRANKID", Integer.toString(rank));
            builder.redirectInput(rank == spec.inputRank() ? Redirect.INHERIT : Redirect.from(new File("/dev/null")));
            try {
                watch(rank, builder.start());
            } catch (IOException e) {
                // The JDK follows the cause with lines of guesses about itself.
                String cause = String.valueOf(e.getMessage()).split("\n", -1)[0].strip();
                supervisor.fail(new Outcome(127, "cannot start rank " + rank + ": " + cause));
            }
        }
    }

    /** Ends the ranks and whatever they started, and removes what they had no time to remove. */
    void end() {
        new ProcessTree(processes, JOB_VARIABLE + "=" + files.jobId()).end();
        // Before the output is drained, which a stalled reader can hold up.
        files.removeSharedMemory();
        files.close();
    }

    /** To be called when the ranks have exited. */
    void drainOutput() {
        long since = System.nanoTime();
        for (OutputPump pump : pumps) {
            pump.drain(since);
        }
        if (!supervisor.outcome().succeeded()) {
            err.finishLine();
        }
    }

    /** A job started from inside another launcher's job must not join that one. */
    private static void removeOuterLauncher(Map<String, String> environment) {
        for (Iterator<String> names = environment.keySet().iterator(); names.hasNext(); ) {
            String name = names.next();
            if (name.startsWith("PMI_") || name.startsWith("PMIX_")) {
                names.remove();
            }
        }
    }

    private void watch(int rank, Process process) {
        processes.add(process.toHandle());
        pump(rank, process, process.getInputStream(), out);
        pump(rank, process, process.getErrorStream(), err);
        Thread.ofPlatform().daemon().name("jmpiexec-exit-" + rank).start(new Runnable() {
            @Override
            public void run() {
                try {
                    int code = process.waitFor();
                    server.awaitDisconnect(rank);
                    supervisor.exited(rank, code);
                } catch (InterruptedException e) {
                    supervisor.interrupted();
                }
            }
        });
    }

    private void pump(int rank, Process process, InputStream source, LineMerger merger) {
        OutputPump pump = new OutputPump(process, source, merger, supervisor);
        pumps.add(pump);
        Thread.ofPlatform().daemon().name("jmpiexec-output-" + rank).start(pump);
    }
}
