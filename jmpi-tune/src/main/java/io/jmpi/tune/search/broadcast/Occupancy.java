package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.Loads;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The step, forwarder and path of every delivery, which is one origin's message at one CPU. A cell is a channel, or a CPU's
 * sending or receiving ports, in one step. After these, each delivery has an order cell: it is always full, and a forwarder
 * that gets the message too late overfills it. So every fault is an overfull cell.
 */
final class Occupancy {
    /** The step of a delivery that is not placed, or not wanted. */
    static final int NEVER = Integer.MAX_VALUE;

    private static final int[] NONE = {};

    final int steps;
    final int cpus;
    final Loads loads;
    /** By delivery; the step of a message at its origin is -1. */
    final int[] stepOf;

    final int[] forwarderOf;
    final int[][] pathOf;

    private final Folding folding;
    private final int cellsPerStep;
    private final int cells;
    private final int[][] users;
    private final int[] userCount;
    private final boolean[] late;

    Occupancy(Folding folding, int steps) {
        this.folding = folding;
        this.steps = steps;
        cpus = folding.cpuOrbit.length;
        cellsPerStep = folding.channelOrbits + 2 * folding.cpuOrbits;
        cells = steps * cellsPerStep;
        int deliveries = folding.origins.size() * cpus;
        stepOf = new int[deliveries];
        forwarderOf = new int[deliveries];
        pathOf = new int[deliveries][];
        late = new boolean[deliveries];
        users = new int[cells][];
        userCount = new int[cells];
        Arrays.fill(stepOf, NEVER);
        Arrays.fill(forwarderOf, -1);
        Arrays.fill(users, NONE);
        for (int message = 0; message < folding.origins.size(); message++) {
            stepOf[delivery(message, folding.origins.get(message))] = -1;
        }
        int[] capacities = new int[cells + deliveries];
        Arrays.fill(capacities, 1);
        for (int cpu = 0; cpu < cpus; cpu++) {
            int ports = folding.problem.ports(cpu);
            for (int step = 0; step < steps; step++) {
                capacities[sendCell(step, cpu)] = ports;
                capacities[receiveCell(step, cpu)] = ports;
            }
        }
        loads = new Loads(capacities);
        for (int delivery = 0; delivery < deliveries; delivery++) {
            loads.add(orderCell(delivery));
        }
    }

    /** The message is its origin's place in the folding. */
    int delivery(int message, int cpu) {
        return message * cpus + cpu;
    }

    int channelCell(int step, int channel) {
        return step * cellsPerStep + folding.channelOrbit[channel];
    }

    int sendCell(int step, int cpu) {
        return step * cellsPerStep + folding.channelOrbits + folding.cpuOrbit[cpu];
    }

    int receiveCell(int step, int cpu) {
        return sendCell(step, cpu) + folding.cpuOrbits;
    }

    int orderCell(int delivery) {
        return cells + delivery;
    }

    /** A delivery whose move could relieve an overfull cell. */
    int culprit(int cell, SplittableRandom random) {
        if (cell < cells) {
            return users[cell][random.nextInt(userCount[cell])];
        }
        int delivery = cell - cells;
        return random.nextBoolean() ? delivery : delivery(delivery / cpus, forwarderOf[delivery]);
    }

    void place(int delivery, int step, int forwarder, int[] path) {
        stepOf[delivery] = step;
        forwarderOf[delivery] = forwarder;
        pathOf[delivery] = path;
        enter(sendCell(step, forwarder), delivery);
        enter(receiveCell(step, delivery % cpus), delivery);
        for (int channel : path) {
            enter(channelCell(step, channel), delivery);
        }
    }

    /** Frees the cells of a delivery, which the caller then places anew. */
    void lift(int delivery) {
        int step = stepOf[delivery];
        leave(sendCell(step, forwarderOf[delivery]), delivery);
        leave(receiveCell(step, delivery % cpus), delivery);
        for (int channel : pathOf[delivery]) {
            leave(channelCell(step, channel), delivery);
        }
    }

    /** Brings a delivery's order cell up to date, after it or its forwarder's delivery has been placed. */
    void checkOrder(int delivery) {
        int supply = delivery(delivery / cpus, forwarderOf[delivery]);
        boolean isLate = stepOf[supply] >= stepOf[delivery];
        if (isLate && !late[delivery]) {
            loads.add(orderCell(delivery));
        } else if (!isLate && late[delivery]) {
            loads.remove(orderCell(delivery));
        }
        late[delivery] = isLate;
    }

    private void enter(int cell, int delivery) {
        if (userCount[cell] == users[cell].length) {
            users[cell] = Arrays.copyOf(users[cell], 2 * userCount[cell] + 2);
        }
        users[cell][userCount[cell]++] = delivery;
        loads.add(cell);
    }

    private void leave(int cell, int delivery) {
        int place = 0;
        while (users[cell][place] != delivery) {
            place++;
        }
        users[cell][place] = users[cell][--userCount[cell]];
        loads.remove(cell);
    }

    List<List<Transfer>> transfers() {
        FlatTopology network = folding.network;
        List<List<Transfer>> schedule = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            schedule.add(new ArrayList<>());
        }
        for (int delivery = 0; delivery < stepOf.length; delivery++) {
            int from = forwarderOf[delivery];
            if (from >= 0) {
                List<Integer> path = network.routersOn(network.topology.routerOf(from), pathOf[delivery]);
                int origin = folding.origins.get(delivery / cpus);
                schedule.get(stepOf[delivery])
                        .addAll(folding.unfold(new Transfer(origin, from, delivery % cpus, path)));
            }
        }
        return schedule;
    }
}
