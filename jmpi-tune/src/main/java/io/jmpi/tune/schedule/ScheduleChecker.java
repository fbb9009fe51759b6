package io.jmpi.tune.schedule;

import io.jmpi.tune.topology.Topology;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a schedule to the model. It shares no code with the search, whose results it guards. */
public final class ScheduleChecker {
    private final ScheduleProblem problem;
    private final Topology topology;
    private final BitSet senders = new BitSet();
    private final BitSet receivers = new BitSet();
    /** By origin, the CPUs that have its message; with and without the arrivals of the current step. */
    private final BitSet[] arrived;

    private final BitSet[] held;
    private final BitSet busyChannels = new BitSet();
    private final int[] sent;
    private final int[] received;

    private ScheduleChecker(ScheduleProblem problem) {
        this.problem = problem;
        topology = problem.topology();
        problem.senders().forEach(senders::set);
        problem.receivers().forEach(receivers::set);
        arrived = new BitSet[topology.cpus()];
        held = new BitSet[topology.cpus()];
        for (int sender : problem.senders()) {
            arrived[sender] = new BitSet();
            held[sender] = new BitSet();
        }
        sent = new int[topology.cpus()];
        received = new int[topology.cpus()];
    }

    /** The first rule that the schedule breaks, if any. */
    public static Optional<String> fault(ScheduleProblem problem, List<List<Transfer>> steps) {
        return Optional.ofNullable(new ScheduleChecker(problem).check(steps));
    }

    private @Nullable String check(List<List<Transfer>> steps) {
        for (int step = 0; step < steps.size(); step++) {
            busyChannels.clear();
            Arrays.fill(sent, 0);
            Arrays.fill(received, 0);
            for (Transfer transfer : steps.get(step)) {
                String fault = deliver(transfer);
                fault = fault == null ? occupy(transfer) : fault;
                if (fault != null) {
                    return "step %d, CPU %d to CPU %d: %s".formatted(step + 1, transfer.from(), transfer.to(), fault);
                }
            }
            steps.get(step).forEach(transfer -> held[transfer.origin()].set(transfer.to()));
        }
        for (int sender : problem.senders()) {
            for (int receiver : problem.receivers()) {
                if (sender != receiver && !held[sender].get(receiver)) {
                    return "the message of CPU " + sender + " never reaches CPU " + receiver;
                }
            }
        }
        return null;
    }

    private @Nullable String deliver(Transfer transfer) {
        int origin = transfer.origin();
        if (!contains(senders, origin) || !contains(receivers, transfer.to()) || transfer.to() == origin) {
            return "the exchange has no message from CPU " + origin + " for that CPU";
        }
        if (transfer.from() != origin
                && (problem.pattern() == ScheduleProblem.Pattern.SCATTER || !contains(held[origin], transfer.from()))) {
            return "the sender may not forward the message of CPU " + origin;
        }
        if (arrived[origin].get(transfer.to())) {
            return "the message of CPU " + origin + " arrives twice";
        }
        arrived[origin].set(transfer.to());
        return null;
    }

    private @Nullable String occupy(Transfer transfer) {
        List<Integer> path = transfer.path();
        if (path.isEmpty()
                || path.getFirst() != topology.routerOf(transfer.from())
                || path.getLast() != topology.routerOf(transfer.to())) {
            return "the path " + path + " does not join their routers";
        }
        for (int hop = 1; hop < path.size(); hop++) {
            int channel = topology.channel(path.get(hop - 1), path.get(hop));
            if (channel < 0 || busyChannels.get(channel)) {
                return "the channel " + path.get(hop - 1) + " -> " + path.get(hop)
                        + (channel < 0 ? " does not exist" : " is used twice");
            }
            busyChannels.set(channel);
        }
        if (++sent[transfer.from()] > problem.ports(transfer.from())) {
            return "the sender has no free port";
        }
        return ++received[transfer.to()] > problem.ports(transfer.to()) ? "the receiver has no free port" : null;
    }

    private static boolean contains(BitSet cpus, int cpu) {
        return cpu >= 0 && cpus.get(cpu);
    }
}
