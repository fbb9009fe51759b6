package io.jmpi.launch.remote;

import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.host.LocalRanks;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.HostPmi;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the ranks of one host for a launcher on another. It decides nothing: every event goes to the launcher. */
final class AgentRanks {
    /** How long an agent that leaves waits for its links, which may be cut, to take its last output and frames. */
    private static final Duration LAST_OUTPUT = Duration.ofSeconds(3);

    private static final Duration LAST_FRAMES = Duration.ofSeconds(1);

    /** How long it waits for the hosts below it to clean up. */
    private static final Duration CLEANING = Duration.ofSeconds(5);

    private final Relay relay;
    private volatile @Nullable LocalRanks started;
    private volatile Duration jobGrace = Duration.ZERO;
    private volatile boolean failed;
    private volatile boolean finished;
    private volatile boolean leaving;

    /** Null until the launcher has ordered the ranks to be ended. */
    private volatile @Nullable Duration orderedGrace;

    AgentRanks(Relay relay) {
        this.relay = relay;
    }

    /** Carries out the launcher's orders, until the agent is to end. */
    void obey() throws InterruptedException {
        Frame first = relay.take();
        if (first == null) {
            return;
        }
        Assignment assignment = Assignment.decode(first);
        jobGrace = assignment.plan().grace();
        HostPmi pmi = new HostPmi(assignment.plan(), new PmiUplink(relay));
        Depot depot = new Depot(relay.copies, assignment);
        try {
            depot.fill();
            relay.send(new Frame(Kind.STAGED, 0));
        } catch (IOException e) {
            relay.send(new Frame(Kind.FAILED, 1, String.valueOf(e.getMessage())));
        }
        for (Frame frame = relay.take(); frame != null; frame = relay.take()) {
            LocalRanks ranks = started;
            switch (frame.kind()) {
                case START -> start(depot, pmi, assignment.variables());
                case VALUES -> pmi.takeFromLauncher(frame.text());
                case DEATH -> pmi.deaths().add(frame.text());
                case PING -> relay.send(frame);
                default -> {
                    if (ranks != null) {
                        apply(frame, ranks);
                    } else if (frame.kind() == Kind.KILL || frame.kind() == Kind.FINISH) {
                        relay.send(new Frame(Kind.DONE, 0));
                    }
                }
            }
        }
    }

    /** For when the JVM shuts down, whether on a signal or because the relay has ended. */
    void leave() {
        LocalRanks ranks = started;
        if (ranks != null) {
            end(ranks);
            if (!relay.isSurviving() || orderedGrace != null) {
                // The whole job is ending, and the hosts below have their grace too.
                relay.outlastChildren(Background.deadline(jobGrace.plus(CLEANING)));
            }
        }
        relay.leave();
        relay.awaitEnd(LAST_FRAMES, CLEANING);
    }

    private void start(Depot depot, HostPmi pmi, Map<String, String> variables) {
        RankEvents events = new RankEvents() {
            @Override
            public void exited(int rank, int code) {
                pmi.onExit(rank);
                relay.send(new Frame(Kind.EXITED, rank, Integer.toString(code)));
            }

            @Override
            public void fail(Outcome failure) {
                failed = true;
                relay.send(new Frame(Kind.FAILED, failure.exitCode(), String.valueOf(failure.failure())));
            }

            @Override
            public boolean hasFailed() {
                return failed;
            }
        };
        try {
            LocalRanks ranks = new LocalRanks(depot.localPlan(), pmi, events, this::sink, false);
            started = ranks;
            ranks.start(environment(variables), Redirect.PIPE);
        } catch (IOException e) {
            events.fail(new Outcome(1, "cannot prepare the job's files and socket: " + e));
        }
    }

    private void apply(Frame frame, LocalRanks ranks) {
        switch (frame.kind()) {
            case PMI -> ranks.reply(frame.number(), frame.text());
            case DATA -> Background.start("jmpiexec-input", () -> feed(ranks.input(), frame.bytes()));
            case SIGNAL -> ranks.signal(RankSignal.valueOf(frame.text()));
            case REMOVE -> ranks.kill(frame.number());
            // On a thread of its own, since a signal may follow while a slow reader takes the output.
            case FINISH -> Background.start("jmpiexec-finish", () -> finish(ranks));
            case KILL -> kill(ranks, Duration.ofMillis(frame.number()));
            default -> relay.send(new Frame(Kind.FAILED, 1, "unexpected " + frame.kind()));
        }
    }

    /** Drops what cannot be sent, since a closed pipe would kill a rank before its grace is over. */
    private OutputSink sink(int stream) {
        OutputSink linked = relay.streams.sink(stream);
        return new OutputSink() {
            @Override
            public void write(byte[] bytes, int length) throws InterruptedException {
                try {
                    linked.write(bytes, length);
                } catch (IOException e) {
                    // The launcher has gone, which the relay acts on.
                }
            }

            @Override
            public void ended() {
                linked.ended();
            }
        };
    }

    private void end(LocalRanks ranks) {
        if (!finished) {
            failed = true;
            leaving = true;
            Duration grace = orderedGrace;
            if (grace == null) {
                grace = relay.hasEnded() ? EndPolicy.afterFailure(jobGrace) : jobGrace;
            }
            // Before the ranks are ended, lest they get the blame.
            relay.send(new Frame(Kind.LEAVING, 0));
            ranks.end(grace);
        }
        if (!relay.hasEnded()) {
            try {
                Background.start("jmpiexec-drain", ranks::drainOutput).join(LAST_OUTPUT);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        ranks.close();
    }

    private void feed(OutputStream input, byte[] bytes) {
        try {
            if (bytes.length == 0) {
                input.close();
            } else {
                input.write(bytes);
                input.flush();
                relay.send(new Frame(Kind.TAKEN, Frame.INPUT));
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
        Background.start("jmpiexec-finish", () -> {
            ranks.end(grace);
            finish(ranks);
        });
    }

    private void finish(LocalRanks ranks) {
        finished = true;
        ranks.drainOutput();
        ranks.close();
        relay.send(new Frame(Kind.DONE, 0));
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
