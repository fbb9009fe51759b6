package io.jmpi.launch.remote;

import io.jmpi.launch.Outcome;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** The launcher's side of one agent: it turns what that reports into the events of the world. */
final class RemoteHost implements AgentTree.Member {
    private static final String TOLD_TO_STOP = "its agent was told to stop";

    /** That of SIGTERM. */
    private static final int STOPPED_CODE = 143;

    final HostPlan plan;
    final Streams input = new Streams(this::send);

    private final RemoteHosts hosts;
    private final RemoteHosts.World world;
    private final int number;
    private final String name;

    // Guarded by this.
    private int pings;
    private int pingsAnswered;
    private boolean leaving;
    private boolean done;
    private boolean lost;

    RemoteHost(RemoteHosts hosts, RemoteHosts.World world, int number, String name, HostPlan plan) {
        this.hosts = hosts;
        this.world = world;
        this.number = number;
        this.name = name;
        this.plan = plan;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public int timeoutSeconds() {
        return (int) Math.min(Heartbeat.timeoutSeconds(plan, world.variables()), Integer.MAX_VALUE);
    }

    @Override
    public void onJoined() {
        try {
            String folder = System.getProperty("user.dir");
            Assignment assignment =
                    new Assignment(plan, world.variables(), folder, hosts.shipment.parcelsOf(plan, folder));
            send(new Frame(Kind.ASSIGN, 0, assignment.encode()));
        } catch (IOException | IllegalArgumentException e) {
            world.events().fail(outcome(1, String.valueOf(e.getMessage())));
        }
    }

    @Override
    public void onFrame(Frame frame) {
        if (isLost()) {
            return;
        }
        int subject = frame.number();
        hosts.onActivity();
        switch (frame.kind()) {
            case STAGED -> hosts.onStaged(number);
            case PMI -> world.pmi().request(subject, frame.text(), line -> send(new Frame(Kind.PMI, subject, line)));
            case FENCE -> world.values().takeFromAgent(frame.text());
            case DATA -> deliver(subject, frame.bytes());
            case TAKEN -> input.onTaken(subject);
            case EXITED -> onExit(subject, Integer.parseInt(frame.text()));
            case PING -> onPingAnswered(subject);
            case FAILED -> world.events().fail(outcome(subject, frame.text()));
            case LEAVING -> onLeaving();
            case DONE -> onDone();
            default -> world.events().fail(outcome(1, "unexpected " + frame.kind()));
        }
    }

    /** A job may survive this, if the ranks had been started. What the host says afterwards counts for nothing. */
    @Override
    public void onLost(String cause) {
        Outcome loss;
        synchronized (this) {
            if (done || lost) {
                return;
            }
            lost = true;
            loss = outcome(1, leaving ? TOLD_TO_STOP : cause);
        }
        input.lose();
        if (hosts.haveStarted()) {
            world.events().lost(name, plan.ranks().keySet(), loss);
        } else {
            world.events().fail(loss);
        }
        hosts.onSettled();
    }

    synchronized boolean isLost() {
        return lost;
    }

    /** Whether the agent has answered since this call. */
    BooleanSupplier ping() {
        int asked;
        synchronized (this) {
            asked = ++pings;
        }
        send(new Frame(Kind.PING, asked));
        return () -> isAnswered(asked);
    }

    private synchronized void onPingAnswered(int asked) {
        pingsAnswered = Math.max(pingsAnswered, asked);
    }

    private synchronized boolean isAnswered(int asked) {
        return pingsAnswered >= asked;
    }

    private void send(Frame frame) {
        hosts.tree.send(number, frame);
    }

    private void onLeaving() {
        synchronized (this) {
            leaving = true;
        }
        world.events().leaving(name, outcome(STOPPED_CODE, TOLD_TO_STOP));
    }

    /** A rank that its agent has ended is not to blame, and has not finished its work, whatever its code. */
    private void onExit(int rank, int code) {
        if (isLeaving()) {
            world.events().lost(name, Set.of(rank), outcome(STOPPED_CODE, TOLD_TO_STOP));
        } else {
            world.events().exited(rank, code);
        }
    }

    private synchronized boolean isLeaving() {
        return leaving;
    }

    private void onDone() {
        synchronized (this) {
            if (done || lost) {
                return;
            }
            done = true;
        }
        hosts.onSettled();
    }

    /**
     * On another thread, because a sink may wait for its reader or for the rest of another rank's line. That is a
     * virtual one, since thousands may wait. They do so for a lock, so a reader that stalls holds one carrier only.
     */
    private void deliver(int stream, byte[] bytes) {
        hosts.onDeliveryBegun();
        Thread.startVirtualThread(() -> {
            try {
                OutputSink sink = world.streams().sink(stream);
                if (bytes.length == 0) {
                    sink.ended();
                } else {
                    sink.write(bytes, bytes.length);
                }
            } catch (IOException | InterruptedException e) {
                world.events().fail(new Outcome(1, "cannot pass on the job's output: " + e.getMessage()));
            } finally {
                send(new Frame(Kind.TAKEN, stream));
                hosts.onDeliveryEnded();
            }
        });
    }

    private Outcome outcome(int exitCode, String cause) {
        return new Outcome(exitCode, "host " + name + ": " + cause);
    }
}
