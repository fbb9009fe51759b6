package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.scatter.Messages.Message;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;

/** The greedy schedule: each message takes the first step with a free shortest path. It tries 64 steps at a time. */
final class FirstFit {
    private final ScheduleProblem problem;
    private final FlatTopology network;
    private final Topology topology;
    private final List<Block> blocks = new ArrayList<>();
    private final List<List<Transfer>> steps = new ArrayList<>();

    /** By router, the steps of the block with a free path from there; valid where the stamp is current. */
    private final long[] open;

    private final long[] stamps;
    private long stamp;

    /** Sixty-four steps, with a bit for each in which a channel or a CPU's ports are taken. */
    private final class Block {
        final long[] channels = new long[network.channels];
        final long[] senders = new long[topology.cpus()];
        final long[] receivers = new long[topology.cpus()];
    }

    private FirstFit(ScheduleProblem problem, FlatTopology network) {
        this.problem = problem;
        this.network = network;
        topology = problem.topology();
        open = new long[network.routers];
        stamps = new long[network.routers];
    }

    /**
     * Tries the messages as they are given, and in the order of the pairwise exchange, which keeps every port of a fat tree
     * busy: by XOR mask if the CPUs are a power of two, and otherwise by shift.
     */
    static List<List<Transfer>> shortest(ScheduleProblem problem, FlatTopology network, List<Message> messages) {
        int cpus = problem.topology().cpus();
        ToIntFunction<Message> exchange = Integer.bitCount(cpus) == 1
                ? message -> message.from() ^ message.to()
                : message -> Math.floorMod(message.to() - message.from(), cpus);
        List<Message> pairwise = new ArrayList<>(messages);
        pairwise.sort(Comparator.comparingInt(exchange).thenComparingInt(Message::from));
        List<List<Transfer>> one = schedule(problem, network, messages);
        List<List<Transfer>> other = schedule(problem, network, pairwise);
        return one.size() <= other.size() ? one : other;
    }

    private static List<List<Transfer>> schedule(
            ScheduleProblem problem, FlatTopology network, List<Message> messages) {
        FirstFit fit = new FirstFit(problem, network);
        messages.forEach(fit::place);
        return fit.steps;
    }

    private void place(Message message) {
        int[] hops = network.hopsTo[topology.routerOf(message.to())];
        for (int number = 0; ; number++) {
            if (number == blocks.size()) {
                blocks.add(new Block());
            }
            Block block = blocks.get(number);
            stamp++;
            long free = ~(block.senders[message.from()] | block.receivers[message.to()]);
            if (free != 0) {
                free &= openFrom(topology.routerOf(message.from()), hops, block);
            }
            if (free != 0) {
                take(message, hops, block, number * Long.SIZE + Long.numberOfTrailingZeros(free));
                return;
            }
        }
    }

    private long openFrom(int router, int[] hops, Block block) {
        if (hops[router] == 0) {
            return -1L;
        }
        if (stamps[router] != stamp) {
            long free = 0;
            for (int channel : topology.leaving(router)) {
                free |= openThrough(channel, hops, block);
            }
            open[router] = free;
            stamps[router] = stamp;
        }
        return open[router];
    }

    private long openThrough(int channel, int[] hops, Block block) {
        long free = ~block.channels[channel];
        int next = network.head[channel];
        return free != 0 && hops[next] < hops[network.tail[channel]] ? free & openFrom(next, hops, block) : 0;
    }

    private void take(Message message, int[] hops, Block block, int step) {
        long bit = 1L << (step % Long.SIZE);
        int start = topology.routerOf(message.from());
        int[] path = new int[message.hops()];
        for (int hop = 0, router = start; hop < path.length; router = network.head[path[hop++]]) {
            for (int channel : topology.leaving(router)) {
                if ((openThrough(channel, hops, block) & bit) != 0) {
                    path[hop] = channel;
                    block.channels[channel] |= bit;
                    break;
                }
            }
        }
        if (step == steps.size()) {
            steps.add(new ArrayList<>());
        }
        steps.get(step).add(new Transfer(message.from(), message.from(), message.to(), network.routersOn(start, path)));
        int sent = 0;
        int received = 0;
        for (Transfer transfer : steps.get(step)) {
            sent += transfer.from() == message.from() ? 1 : 0;
            received += transfer.to() == message.to() ? 1 : 0;
        }
        block.senders[message.from()] |= sent == problem.ports(message.from()) ? bit : 0;
        block.receivers[message.to()] |= received == problem.ports(message.to()) ? bit : 0;
    }
}
