package io.jmpi.launch.remote;

import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.host.LocalRanks;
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
import java.util.function.Consumer;

/**
 * Runs the ranks of one host for a launcher on another. It decides nothing: every event goes to the launcher. Only this
 * module's jar is on its class path.
 */
final class Agent implements RankEvents, PmiHandler {
    static final String READY = "jmpi-agent-ready";

    private final Link link = new Link(System.in, new FileOutputStream(FileDescriptor.out));
    private final DeathFeed deaths = new DeathFeed();
    private volatile boolean failed;
    private volatile boolean finished;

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
        link.sendRaw(("\n" + READY + "\n").getBytes(StandardCharsets.US_ASCII));
        Assignment assignment = Assignment.decode(link.receive().text());
        new Heartbeat(link, Heartbeat.timeoutSeconds(assignment.plan(), assignment.variables()))
                .start(() -> System.exit(1));
        Depot depot = new Depot(depotFolder, assignment);
        link.send(new Frame(Kind.NEED, 0, depot.findMissing().toByteArray()));
        for (Frame frame = link.receive(); frame.kind() != Kind.START; frame = link.receive()) {
            switch (frame.kind()) {
                case FILE -> depot.begin(frame.text(), frame.number() == 1);
                case CONTENT -> depot.append(frame.bytes());
                default -> throw new IOException("unexpected " + frame.kind());
            }
        }
        LocalRanks ranks = new LocalRanks(depot.localPlan(), this, this, link::sink, false);
        // Covers a lost launcher as well as a signal to this process.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!finished) {
                announceEnd();
                ranks.end(EndPolicy.GRACE_AFTER_FAILURE);
            }
            ranks.close();
        }));
        ranks.start(environment(assignment.variables()), Redirect.PIPE);
        relay(ranks);
    }

    /** Before the ranks are ended, lest they get the blame. The wait is short, since the link may be cut. */
    private void announceEnd() {
        failed = true;
        try {
            Thread.ofPlatform()
                    .daemon()
                    .start(() -> link.send(new Frame(Kind.LEAVING, 0)))
                    .join(200);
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
                case FINISH, KILL -> Thread.ofPlatform().start(() -> finish(ranks, frame));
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

    private void finish(LocalRanks ranks, Frame order) {
        if (order.kind() == Kind.KILL) {
            ranks.end(Duration.ofMillis(order.number()));
        }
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
