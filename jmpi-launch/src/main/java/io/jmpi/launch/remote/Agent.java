package io.jmpi.launch.remote;

import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.SignalHandlers;
import io.jmpi.launch.host.LocalRanks;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.DeathFeed;
import io.jmpi.launch.pmi.PmiHandler;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the ranks of one host for a launcher on another. It decides nothing: every event goes to the launcher. Only this
 * module's jar is on its class path.
 */
final class Agent implements RankEvents, PmiHandler {
    static final String READY = "jmpi-agent-ready";

    /** How long an agent that leaves waits for the link, which may be cut, to take its notice and its last output. */
    private static final Duration NOTICE = Duration.ofMillis(200);

    private static final Duration LAST_OUTPUT = Duration.ofSeconds(3);

    private final Link link = new Link(System.in, new FileOutputStream(FileDescriptor.out));
    private final DeathFeed deaths = new DeathFeed();
    private volatile boolean failed;
    private volatile boolean finished;
    private volatile boolean orphaned;
    private volatile boolean leaving;

    /** Null until the launcher has ordered the ranks to be ended. */
    private volatile @Nullable Duration orderedGrace;

    private Agent() {}

    /** The argument is a private folder, which the shell that started this removes. */
    static void main(String[] args) {
        try {
            new Agent().run(Path.of(args[0], "files"));
        } catch (EOFException e) {
            // The launcher has closed the link, or has gone.
        } catch (IOException e) {
            System.err.println(e);
            System.exit(1);
        }
        System.exit(0);
    }

    @Override
    public void exited(int rank, int code) {
        link.send(new Frame(Kind.EXITED, rank, Integer.toString(code)));
    }

    @Override
    public void fail(Outcome failure) {
        failed = true;
        link.send(new Frame(Kind.FAILED, failure.exitCode(), String.valueOf(failure.failure())));
    }

    @Override
    public boolean hasFailed() {
        return failed;
    }

    @Override
    public void request(int rank, String line, Consumer<String> reply) {
        link.send(new Frame(Kind.PMI, rank, line));
    }

    @Override
    public void failed(String cause) {
        fail(new Outcome(1, cause));
    }

    @Override
    public DeathFeed deaths() {
        return deaths;
    }

    private void run(Path depotFolder) throws IOException {
        outliveWarnings();
        link.sendRaw(("\n" + READY + "\n").getBytes(StandardCharsets.US_ASCII));
        Assignment assignment = Assignment.decode(link.receive().text());
        new Heartbeat(link, Heartbeat.timeoutSeconds(assignment.plan(), assignment.variables())).start(() -> {
            orphaned = true;
            link.lose();
            System.exit(1);
        });
        Depot depot = new Depot(depotFolder, assignment);
        link.send(new Frame(Kind.NEED, 0, depot.findMissing().toByteArray()));
        for (Frame frame = link.receive(); frame.kind() != Kind.START; frame = link.receive()) {
            switch (frame.kind()) {
                case FILE -> depot.begin(frame.text(), frame.number() == 1);
                case CONTENT -> depot.append(frame.bytes());
                default -> throw new IOException("unexpected " + frame.kind());
            }
        }
        LocalRanks ranks = new LocalRanks(depot.localPlan(), this, this, this::sink, false);
        // Covers a lost launcher as well as a signal to this process.
        Runtime.getRuntime()
                .addShutdownHook(new Thread(() -> leave(ranks, assignment.plan().grace())));
        ranks.start(environment(assignment.variables()), Redirect.PIPE);
        try {
            relay(ranks);
        } finally {
            orphaned = true;
        }
    }

    /** A batch system may warn every process of a job. The ranks get their warning from it, or from the launcher. */
    private static void outliveWarnings() {
        try {
            SignalHandlers handlers = new SignalHandlers(_ -> {});
            handlers.take("USR1");
            handlers.take("USR2");
        } catch (ReflectiveOperationException e) {
            System.err.println("this JDK cannot handle SIGUSR1 and SIGUSR2: " + e);
        }
    }

    /** Drops what cannot be sent, since a closed pipe would kill a rank before its grace is over. */
    private OutputSink sink(int stream) {
        OutputSink linked = link.sink(stream);
        return new OutputSink() {
            @Override
            public void write(byte[] bytes, int length) throws InterruptedException {
                try {
                    linked.write(bytes, length);
                } catch (IOException e) {
                    // The launcher has gone, which the receiving thread acts on.
                }
            }

            @Override
            public void ended() {
                linked.ended();
            }
        };
    }

    private void leave(LocalRanks ranks, Duration jobGrace) {
        if (!finished) {
            failed = true;
            leaving = true;
            Duration grace = orderedGrace;
            if (grace == null) {
                grace = orphaned ? EndPolicy.afterFailure(jobGrace) : jobGrace;
            }
            if (!orphaned) {
                // Before the ranks are ended, lest they get the blame.
                within(NOTICE, () -> link.send(new Frame(Kind.LEAVING, 0)));
            }
            ranks.end(grace);
        }
        if (!orphaned) {
            within(LAST_OUTPUT, ranks::drainOutput);
        }
        ranks.close();
    }

    private static void within(Duration limit, Runnable work) {
        try {
            Thread.ofPlatform().daemon().start(work).join(limit);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void relay(LocalRanks ranks) throws IOException {
        while (true) {
            Frame frame = link.receive();
            switch (frame.kind()) {
                case PMI -> ranks.reply(frame.number(), frame.text());
                case DATA -> Thread.ofPlatform().daemon().start(() -> feed(ranks.input(), frame.bytes()));
                // A send may block, and this thread must go on listening.
                case PING -> Thread.ofPlatform().daemon().start(() -> link.send(frame));
                case DEATH -> deaths.add(frame.text());
                case SIGNAL -> signal(ranks, RankSignal.valueOf(frame.text()));
                case REMOVE -> ranks.kill(frame.number());
                // On a thread of its own, since the output that is left needs this one to hear that it was taken.
                case FINISH -> Thread.ofPlatform().start(() -> finish(ranks));
                case KILL -> kill(ranks, Duration.ofMillis(frame.number()));
                default -> throw new IOException("unexpected " + frame.kind());
            }
        }
    }

    private void signal(LocalRanks ranks, RankSignal signal) {
        link.excused = signal == RankSignal.STOP || (link.excused && signal != RankSignal.CONT);
        ranks.signal(signal);
    }

    private void feed(OutputStream input, byte[] bytes) {
        try {
            if (bytes.length == 0) {
                input.close();
            } else {
                input.write(bytes);
                input.flush();
                link.send(new Frame(Kind.TAKEN, Frame.INPUT));
            }
        } catch (IOException e) {
            // The rank reads no more. Without an answer, the launcher sends no more.
        }
    }

    private void kill(LocalRanks ranks, Duration grace) {
        orderedGrace = grace;
        if (leaving) {
            // A job that fails meanwhile does not wait for the grace that is running.
            CompletableFuture.delayedExecutor(grace.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> ranks.signal(RankSignal.KILL));
        }
        Thread.ofPlatform().start(() -> {
            ranks.end(grace);
            finish(ranks);
        });
    }

    private void finish(LocalRanks ranks) {
        finished = true;
        ranks.drainOutput();
        ranks.close();
        link.send(new Frame(Kind.DONE, 0));
    }

    private static Map<String, String> environment(Map<String, String> forwarded) {
        Map<String, String> variables = new HashMap<>(System.getenv());
        // It was set for this JVM alone.
        variables.remove("LC_ALL");
        variables.put("JAVA_HOME", System.getProperty("java.home"));
        variables.putAll(forwarded);
        if (!variables.containsKey("LANG")) {
            variables.putIfAbsent("LC_CTYPE", "C.UTF-8");
        }
        return variables;
    }
}
