package io.jmpi.launch.remote;

import io.jmpi.launch.Launcher;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.RankSignal;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.host.RankEvents;
import io.jmpi.launch.pmi.PmiHandler;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The launcher's side of one agent. A thread of its own starts the agent, and then hears all that it reports. */
public final class RemoteHost {
    private static final long START_SECONDS = 120;
    private static final long POLL_MILLIS = 10;

    /** How long an agent may be silent once it has been told to kill its ranks, or to finish. */
    private static final long KILL_NANOS = TimeUnit.SECONDS.toNanos(4);

    private static final long FINISH_NANOS = TimeUnit.SECONDS.toNanos(60);

    /** A host that takes no signal for this long must not hold up the others. */
    private static final long SIGNAL_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A write to a silent host may hold the pipe open, which must not hold up the news. */
    private static final Duration CUTTING = Duration.ofMillis(500);

    private static final String TOLD_TO_STOP = "its agent was told to stop";

    /** That of SIGTERM. */
    private static final int STOPPED_CODE = 143;

    /** What the hosts of a job have in common. */
    private record Shared(
            AgentStarter starter,
            Shipment shipment,
            Map<String, String> variables,
            PmiHandler pmi,
            RankEvents events,
            OutputSink.Streams streams,
            StandardInput input) {}

    private final String host;
    private final HostPlan plan;
    private final Shared job;
    private final Process process;
    private final long timeoutSeconds;
    private final Link link;
    private final Pings pings;
    private final LastWords lastWords;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final CountDownLatch served = new CountDownLatch(1);
    private final AtomicInteger deliveries = new AtomicInteger();
    private final Queue<Integer> removals = new ConcurrentLinkedQueue<>();
    private volatile long lastActive;
    private long patienceNanos;

    /** Whether the agent was told to stop. Only the serving thread uses it. */
    private boolean leaving;

    // Guarded by this.
    private boolean running;
    private boolean ending;
    private boolean lost;

    private RemoteHost(String host, HostPlan plan, Shared job) throws IOException {
        this.host = host;
        this.plan = plan;
        this.job = job;
        this.timeoutSeconds = Heartbeat.timeoutSeconds(plan, job.variables());
        this.process = job.starter().startShell(host, timeoutSeconds);
        this.link = new Link(process.getInputStream(), process.getOutputStream());
        this.pings = new Pings(link);
        this.lastWords = new LastWords(process.getErrorStream());
    }

    /** Starts an agent on each host, without waiting for any. A failure is reported as an event. */
    public static List<RemoteHost> startAll(
            Map<String, HostPlan> plans,
            Launcher launcher,
            Map<String, String> variables,
            PmiHandler pmi,
            RankEvents events,
            OutputSink.Streams streams,
            StandardInput input)
            throws IOException {
        Shared job = new Shared(new AgentStarter(launcher), new Shipment(), variables, pmi, events, streams, input);
        List<RemoteHost> hosts = new ArrayList<>();
        for (Map.Entry<String, HostPlan> entry : plans.entrySet()) {
            try {
                RemoteHost host = new RemoteHost(entry.getKey(), entry.getValue(), job);
                hosts.add(host);
                Thread.ofPlatform().daemon().name("jmpiexec-host").start(host::serve);
                Thread.startVirtualThread(host::limitStart);
            } catch (IOException e) {
                events.fail(new Outcome(1, "host " + entry.getKey() + ": " + e.getMessage()));
                break;
            }
        }
        return hosts;
    }

    /** Returns when it has been sent to the hosts whose ranks run, so that this process may be stopped next. */
    public static void signalAll(List<RemoteHost> hosts, RankSignal signal) {
        List<Thread> senders = hosts.stream()
                .filter(RemoteHost::isRunning)
                .map(host -> inBackground(() -> host.link.send(new Frame(Kind.SIGNAL, 0, signal.name()))))
                .toList();
        long deadline = System.nanoTime() + SIGNAL_NANOS;
        try {
            for (Thread sender : senders) {
                sender.join(Duration.ofNanos(deadline - System.nanoTime()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Has the rank killed with all that it started, if it is this host's. It never blocks. */
    public void kill(int rank) {
        if (runs(rank) && isRunning()) {
            removals.add(rank);
            inBackground(this::sendRemovals);
        }
    }

    public boolean runs(int rank) {
        return plan.ranks().containsKey(rank);
    }

    /** Whether the agent has answered since this call, or has no ranks yet. Neither the call nor its result blocks. */
    public synchronized BooleanSupplier ping() {
        return running ? pings.ask() : () -> true;
    }

    /** Tells the agent that the job is over. It never blocks, whatever has become of the host. */
    public synchronized void beginEnd(boolean succeeded, Duration grace) {
        ending = true;
        lastActive = System.nanoTime();
        patienceNanos = lost ? KILL_NANOS : succeeded ? FINISH_NANOS : KILL_NANOS + grace.toNanos();
        if (running) {
            Frame order = new Frame(succeeded && !lost ? Kind.FINISH : Kind.KILL, (int) grace.toMillis());
            inBackground(() -> {
                sendRemovals();
                link.send(order);
            });
        } else {
            // No rank runs there, and the shell cleans up when its input ends.
            process.toHandle().destroy();
        }
    }

    /** Waits until the host has cleaned up and its output is delivered, however slow the reader of that. */
    public void awaitEnd() {
        try {
            while (!isOver()) {
                if (deliveries.get() == 0 && System.nanoTime() - lastActive > patienceNanos) {
                    lose("it has stopped answering", true);
                    return;
                }
            }
        } catch (InterruptedException e) {
            process.toHandle().destroyForcibly();
            Thread.currentThread().interrupt();
        }
    }

    /** Waits a moment for that. */
    private boolean isOver() throws InterruptedException {
        if (deliveries.get() > 0) {
            Thread.sleep(POLL_MILLIS);
            return false;
        }
        return served.await(POLL_MILLIS, TimeUnit.MILLISECONDS)
                && process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)
                && deliveries.get() == 0;
    }

    private void limitStart() {
        try {
            if (!answered.await(START_SECONDS, TimeUnit.SECONDS)) {
                fail(1, "no answer through " + job.starter().name() + " in " + START_SECONDS + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void giveUp() {
        lose("no answer for " + timeoutSeconds + " s (jmpi.peer-timeout)", true);
        // An agent that is stopped on this very host keeps the link open.
        served.countDown();
    }

    private void serve() {
        Heartbeat heartbeat = new Heartbeat(link, timeoutSeconds);
        try {
            job.starter().startAgent(link);
            answered.countDown();
            heartbeat.start(this::giveUp);
            stage();
            if (startRanks()) {
                inBackground(() -> job.pmi().deaths().follow(line -> link.send(new Frame(Kind.DEATH, 0, line))));
                relay();
            }
        } catch (EOFException e) {
            lose(leaving ? TOLD_TO_STOP : whyGone(), false);
        } catch (IOException | IllegalArgumentException e) {
            lose(String.valueOf(e.getMessage()), false);
        } finally {
            heartbeat.stop();
            answered.countDown();
            served.countDown();
            closeLink();
        }
    }

    private void stage() throws IOException {
        String folder = System.getProperty("user.dir");
        List<Parcel> parcels = job.shipment().parcelsOf(plan, folder);
        link.send(new Frame(Kind.ASSIGN, 0, new Assignment(plan, job.variables(), folder, parcels).encode()));
        for (int index : BitSet.valueOf(link.receive().bytes()).stream().toArray()) {
            Shipment.send(parcels.get(index), link);
        }
    }

    private boolean startRanks() {
        // A KILL must follow the START, and a host that is slow to take the START must not hold up the job's end.
        link.send(new Frame(Kind.START, 0));
        synchronized (this) {
            running = !ending;
            if (running && plan.ranks().containsKey(plan.inputRank())) {
                inBackground(() -> job.input().forward(link.sink(Frame.INPUT), this::wantsInput));
            }
            return running;
        }
    }

    private void relay() throws IOException {
        for (Frame frame = link.receive(); frame.kind() != Kind.DONE; frame = link.receive()) {
            int number = frame.number();
            lastActive = System.nanoTime();
            switch (frame.kind()) {
                case PMI ->
                    job.pmi().request(number, frame.text(), line -> link.send(new Frame(Kind.PMI, number, line)));
                case DATA -> deliver(number, frame.bytes());
                case EXITED -> onExit(number, Integer.parseInt(frame.text()));
                case PING -> pings.onAnswer(number);
                case FAILED -> fail(number, frame.text());
                case LEAVING -> onLeaving();
                default -> throw new IOException("unexpected " + frame.kind());
            }
        }
    }

    private void onLeaving() {
        leaving = true;
        if (isRunning()) {
            job.events().leaving(host, toldToStop());
        }
    }

    /** A rank that its agent has ended is not to blame, and has not finished its work, whatever its code. */
    private void onExit(int rank, int code) {
        if (leaving) {
            job.events().lost(host, Set.of(rank), toldToStop());
        } else {
            job.events().exited(rank, code);
        }
    }

    private Outcome toldToStop() {
        return new Outcome(STOPPED_CODE, "host " + host + ": " + TOLD_TO_STOP);
    }

    /** On another thread, because a sink may wait for its reader or for the rest of another rank's line. */
    private void deliver(int stream, byte[] bytes) {
        deliveries.incrementAndGet();
        inBackground(() -> {
            try {
                if (bytes.length == 0) {
                    job.streams().sink(stream).ended();
                } else {
                    job.streams().sink(stream).write(bytes, bytes.length);
                }
            } catch (IOException | InterruptedException e) {
                job.events().fail(new Outcome(1, "cannot pass on the job's output: " + e.getMessage()));
            } finally {
                lastActive = System.nanoTime();
                deliveries.decrementAndGet();
                link.send(new Frame(Kind.TAKEN, stream));
            }
        });
    }

    private String whyGone() {
        try {
            String name = job.starter().name();
            String end = process.waitFor(2, TimeUnit.SECONDS)
                    ? name + " exited with code " + process.exitValue()
                    : name + " closed the connection";
            String words = lastWords.await();
            return words.isEmpty() ? end : end + ": " + words;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return "the connection is lost";
        }
    }

    private synchronized boolean isRunning() {
        return running && !lost;
    }

    private synchronized boolean wantsInput() {
        return !ending && !lost;
    }

    /** Under one lock, so that the order to finish overtakes none. */
    private void sendRemovals() {
        synchronized (removals) {
            for (Integer rank = removals.poll(); rank != null; rank = removals.poll()) {
                link.send(new Frame(Kind.REMOVE, rank));
            }
        }
    }

    /** A job may survive this, if the host's ranks had been started. They are cut off before anybody hears of it. */
    private void lose(String cause, boolean silent) {
        boolean hadRanks;
        synchronized (this) {
            hadRanks = isRunning();
            lost |= hadRanks;
        }
        if (!hadRanks) {
            fail(1, cause);
        }
        if (silent) {
            process.toHandle().destroyForcibly();
        }
        if (hadRanks) {
            try {
                inBackground(this::closeLink).join(CUTTING);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            job.events().lost(host, plan.ranks().keySet(), new Outcome(1, "host " + host + ": " + cause));
        }
    }

    /** The agent then ends its ranks. */
    private void closeLink() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            // The other end has closed it first.
        }
    }

    /** What a host says after it has been given up counts for nothing. */
    private void fail(int exitCode, String cause) {
        synchronized (this) {
            if (lost) {
                return;
            }
        }
        job.events().fail(new Outcome(exitCode, "host " + host + ": " + cause));
    }

    /** A platform thread, since a pipe that blocks would hold the carrier of a virtual one. */
    private static Thread inBackground(Runnable work) {
        return Thread.ofPlatform().daemon().name("jmpiexec-link").start(work);
    }
}
