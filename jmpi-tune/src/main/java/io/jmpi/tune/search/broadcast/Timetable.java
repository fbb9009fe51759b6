package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Problem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The step, forwarder and path of every delivery, and the rules that they break. A delivery is one sender's message at one
 * CPU. A cell is a channel, or a CPU's sending or receiving ports, in one step. The rules are numbered: first one for each
 * cell, that it is not overloaded, then one for each delivery, that its forwarder had the message earlier.
 */
final class Timetable {
    /** The step of a delivery that is not placed, or not wanted. */
    static final int NEVER = Integer.MAX_VALUE;

    private static final int[] NONE = {};

    final int steps;
    final int cpus;
    final Rules rules;
    /** By delivery; the step of a message at its origin is -1. */
    final int[] stepOf;

    final int[] forwarderOf;
    final int[][] pathOf;

    private final Problem problem;
    private final Network network;
    private final int cellsPerStep;
    private final int cells;
    /** By cell, how many more deliveries fit; negative when it is overloaded. */
    private final int[] room;

    private final int[][] users;
    private final int[] userCount;

    Timetable(Problem problem, Network network, int steps) {
        this.problem = problem;
        this.network = network;
        this.steps = steps;
        cpus = problem.topology().cpus();
        cellsPerStep = network.channels + 2 * cpus;
        cells = steps * cellsPerStep;
        int deliveries = problem.senders().size() * cpus;
        rules = new Rules(cells + deliveries);
        stepOf = new int[deliveries];
        forwarderOf = new int[deliveries];
        pathOf = new int[deliveries][];
        room = new int[cells];
        users = new int[cells][];
        userCount = new int[cells];
        Arrays.fill(stepOf, NEVER);
        Arrays.fill(forwarderOf, -1);
        Arrays.fill(users, NONE);
        Arrays.fill(room, 1);
        for (int message = 0; message < problem.senders().size(); message++) {
            stepOf[delivery(message, problem.senders().get(message))] = -1;
        }
        for (int cpu = 0; cpu < cpus; cpu++) {
            int ports = problem.ports(cpu);
            for (int step = 0; step < steps; step++) {
                room[sendCell(step, cpu)] = ports;
                room[receiveCell(step, cpu)] = ports;
            }
        }
    }

    /** The message is its sender's rank among the senders. */
    int delivery(int message, int cpu) {
        return message * cpus + cpu;
    }

    int channelCell(int step, int channel) {
        return step * cellsPerStep + channel;
    }

    int sendCell(int step, int cpu) {
        return step * cellsPerStep + network.channels + cpu;
    }

    int receiveCell(int step, int cpu) {
        return sendCell(step, cpu) + cpus;
    }

    int orderRule(int delivery) {
        return cells + delivery;
    }

    /** The cost of one more user of a cell. */
    int price(int cell) {
        return room[cell] > 0 ? 0 : rules.weight(cell);
    }

    /** A delivery whose move could mend a broken rule. */
    int culprit(int rule, SplittableRandom random) {
        if (rule < cells) {
            return users[rule][random.nextInt(userCount[rule])];
        }
        int delivery = rule - cells;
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

    /** Brings a delivery's order rule up to date, after it or its forwarder's delivery has been placed. */
    void checkOrder(int delivery) {
        int supply = delivery(delivery / cpus, forwarderOf[delivery]);
        rules.setBroken(orderRule(delivery), stepOf[supply] >= stepOf[delivery]);
    }

    private void enter(int cell, int delivery) {
        if (userCount[cell] == users[cell].length) {
            users[cell] = Arrays.copyOf(users[cell], 2 * userCount[cell] + 2);
        }
        users[cell][userCount[cell]++] = delivery;
        if (--room[cell] == -1) {
            rules.setBroken(cell, true);
        }
    }

    private void leave(int cell, int delivery) {
        int place = 0;
        while (users[cell][place] != delivery) {
            place++;
        }
        users[cell][place] = users[cell][--userCount[cell]];
        if (++room[cell] == 0) {
            rules.setBroken(cell, false);
        }
    }

    List<List<Transfer>> transfers() {
        List<List<Transfer>> schedule = new ArrayList<>();
        for (int step = 0; step < steps; step++) {
            schedule.add(new ArrayList<>());
        }
        for (int delivery = 0; delivery < stepOf.length; delivery++) {
            int from = forwarderOf[delivery];
            if (from >= 0) {
                List<Integer> path = network.routersOn(network.topology.routerOf(from), pathOf[delivery]);
                int origin = problem.senders().get(delivery / cpus);
                schedule.get(stepOf[delivery]).add(new Transfer(origin, from, delivery % cpus, path));
            }
        }
        return schedule;
    }
}
