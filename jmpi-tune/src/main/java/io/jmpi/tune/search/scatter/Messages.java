package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Lists what a scatter has to deliver. */
final class Messages {
    private static final long MOST_MESSAGES = 1 << 20;
    private static final long MOST_HOPS = 1 << 24;

    /** From one CPU to another, which is at least so many channels away. */
    record Message(int from, int to, int hops) {}

    private Messages() {}

    /** The longest come first, since they are the hardest to fit; equal ones are in a fixed but mixed order. */
    static List<Message> of(ScheduleProblem problem, FlatTopology network) {
        long pairs = (long) problem.senders().size() * problem.receivers().size();
        if (pairs > MOST_MESSAGES) {
            throw new IllegalArgumentException("the scatter has " + pairs
                    + " pairs of a sender and a receiver; the search takes at most " + MOST_MESSAGES);
        }
        Topology topology = problem.topology();
        List<Message> messages = new ArrayList<>();
        long totalHops = 0;
        for (int from : problem.senders()) {
            for (int to : problem.receivers()) {
                int hops = network.hopsTo[topology.routerOf(to)][topology.routerOf(from)];
                if (hops == Topology.UNREACHABLE) {
                    throw new IllegalArgumentException(
                            "the network is disconnected: no path leads from CPU " + from + " to CPU " + to);
                }
                if (from != to) {
                    messages.add(new Message(from, to, hops));
                    totalHops += hops;
                }
            }
        }
        if (totalHops > MOST_HOPS) {
            throw new IllegalArgumentException(
                    "the scatter's paths have " + totalHops + " hops in all; the search takes at most " + MOST_HOPS);
        }
        Collections.shuffle(messages, new Random(0));
        messages.sort(Comparator.comparingInt(Message::hops).reversed());
        return messages;
    }
}
