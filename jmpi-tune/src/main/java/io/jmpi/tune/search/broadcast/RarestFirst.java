package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Builds a valid broadcast on any network, a step at a time: each receiver takes, from the nearest CPUs that it can still
 * reach, the message that is rarest. Short transfers are placed before long ones, except while a single
 * message still has to {@link Spread}.
 */
final class RarestFirst {
    private final ScheduleProblem problem;
    private final Topology topology;
    private final SplittableRandom random;
    private final @Nullable Spread spread;
    /** Per CPU, bit sets of senders' ranks: the messages that it may send in this step, and those still to come. */
    private final long[][] held;

    private final long[][] missing;
    private final int[] missingCount;
    private final int[] copies;
    private final int[] sendPorts;
    private final int[] receivePorts;
    private final boolean[] taken;
    private final int[] queue;
    private final int[] towards;
    private final int[] hops;

    private RarestFirst(ScheduleProblem problem, FlatTopology network, SplittableRandom random) {
        this.problem = problem;
        this.random = random;
        topology = problem.topology();
        int messages = problem.senders().size();
        spread = messages == 1 ? new Spread(network, problem.senders().getFirst(), random) : null;
        held = new long[topology.cpus()][Math.ceilDiv(messages, Long.SIZE)];
        missing = new long[topology.cpus()][Math.ceilDiv(messages, Long.SIZE)];
        missingCount = new int[topology.cpus()];
        copies = new int[messages];
        sendPorts = new int[topology.cpus()];
        receivePorts = new int[topology.cpus()];
        taken = new boolean[topology.channels().size()];
        queue = new int[topology.routers()];
        towards = new int[topology.routers()];
        hops = new int[topology.routers()];
        Arrays.fill(hops, -1);
        for (int message = 0; message < messages; message++) {
            int origin = problem.senders().get(message);
            held[origin][message / Long.SIZE] |= 1L << message;
            for (int receiver : problem.receivers()) {
                if (receiver != origin) {
                    missing[receiver][message / Long.SIZE] |= 1L << message;
                    missingCount[receiver]++;
                }
            }
        }
    }

    static List<List<Transfer>> schedule(ScheduleProblem problem, FlatTopology network, SplittableRandom random) {
        RarestFirst builder = new RarestFirst(problem, network, random);
        List<List<Transfer>> steps = new ArrayList<>();
        List<Integer> waiting = new ArrayList<>(problem.receivers());
        while (true) {
            waiting.removeIf(cpu -> builder.missingCount[cpu] == 0);
            if (waiting.isEmpty()) {
                return steps;
            }
            steps.add(builder.step(waiting));
        }
    }

    private List<Transfer> step(List<Integer> waiting) {
        Arrays.fill(taken, false);
        Arrays.setAll(sendPorts, problem::ports);
        Arrays.setAll(receivePorts, problem::ports);
        List<Transfer> step = spread == null ? shortestFirst(waiting) : spreading(waiting, spread);
        if (step.isEmpty()) {
            throw new IllegalArgumentException("a sender has no path to CPU " + waiting.getFirst());
        }
        for (Transfer transfer : step) {
            int message = Collections.binarySearch(problem.senders(), transfer.origin());
            held[transfer.to()][message / Long.SIZE] |= 1L << message;
        }
        return step;
    }

    private List<Transfer> shortestFirst(List<Integer> waiting) {
        Collections.shuffle(waiting, random);
        waiting.sort(Comparator.comparingDouble(cpu -> -missingCount[cpu] / (double) receivePorts[cpu]));
        List<Transfer> step = new ArrayList<>();
        for (int reach = 1; reach < 2 * topology.routers(); reach *= 2) {
            List<Integer> hopeful = waiting;
            while (!hopeful.isEmpty()) {
                List<Integer> served = new ArrayList<>();
                for (int cpu : hopeful) {
                    if (receivePorts[cpu] > 0 && missingCount[cpu] > 0 && serve(cpu, reach, step)) {
                        served.add(cpu);
                    }
                }
                hopeful = served;
            }
        }
        return step;
    }

    private List<Transfer> spreading(List<Integer> waiting, Spread order) {
        int ports = 0;
        for (int cpu = 0; cpu < held.length; cpu++) {
            ports += held[cpu][0] == 0 ? 0 : sendPorts[cpu];
        }
        if (ports > 2 * waiting.size()) {
            return shortestFirst(waiting);
        }
        List<Transfer> step = new ArrayList<>();
        List<Integer> untried = new ArrayList<>(waiting);
        while (step.size() < ports && !untried.isEmpty()) {
            int cpu = order.draw(untried);
            if (serve(cpu, topology.routers(), step)) {
                order.inform(cpu);
            }
        }
        return step;
    }

    /** Searches backwards over free channels, and adds a transfer of at most {@code reach} hops if there is one. */
    private boolean serve(int receiver, int reach, List<Transfer> step) {
        int queued = 0;
        queue[queued++] = topology.routerOf(receiver);
        hops[queue[0]] = 0;
        int forwarder = -1;
        int rarest = -1;
        long least = Long.MAX_VALUE;
        int farthest = reach;
        for (int next = 0; next < queued && hops[queue[next]] <= farthest; next++) {
            int router = queue[next];
            int lowest = router * topology.cpusPerRouter();
            for (int cpu = lowest; cpu < Math.min(lowest + topology.cpusPerRouter(), held.length); cpu++) {
                for (int word = 0; sendPorts[cpu] > 0 && word < held[cpu].length; word++) {
                    for (long bits = held[cpu][word] & missing[receiver][word]; bits != 0; bits &= bits - 1) {
                        int message = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
                        long rank = (long) copies[message] << 16 | random.nextInt(1 << 16);
                        if (rank < least) {
                            least = rank;
                            rarest = message;
                            forwarder = cpu;
                            farthest = hops[router];
                        }
                    }
                }
            }
            for (int channel : topology.entering(router)) {
                int from = topology.channels().get(channel).from();
                if (!taken[channel] && hops[from] < 0) {
                    hops[from] = hops[router] + 1;
                    towards[from] = channel;
                    queue[queued++] = from;
                }
            }
        }
        for (int next = 0; next < queued; next++) {
            hops[queue[next]] = -1;
        }
        if (forwarder >= 0) {
            step.add(send(rarest, forwarder, receiver));
        }
        return forwarder >= 0;
    }

    private Transfer send(int message, int forwarder, int receiver) {
        List<Integer> path = new ArrayList<>(List.of(topology.routerOf(forwarder)));
        while (path.getLast() != topology.routerOf(receiver)) {
            int channel = towards[path.getLast()];
            taken[channel] = true;
            path.add(topology.channels().get(channel).to());
        }
        sendPorts[forwarder]--;
        receivePorts[receiver]--;
        missing[receiver][message / Long.SIZE] &= ~(1L << message);
        missingCount[receiver]--;
        copies[message]++;
        return new Transfer(problem.senders().get(message), forwarder, receiver, List.copyOf(path));
    }
}
