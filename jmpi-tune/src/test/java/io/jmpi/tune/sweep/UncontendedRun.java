package io.jmpi.tune.sweep;

import static io.jmpi.tune.sweep.PackedSchedules.ANNOUNCED_SEND;
import static io.jmpi.tune.sweep.PackedSchedules.AWAIT;
import static io.jmpi.tune.sweep.PackedSchedules.AWAIT_ALL;
import static io.jmpi.tune.sweep.PackedSchedules.EAGER_SEND;
import static io.jmpi.tune.sweep.PackedSchedules.LOCAL_RECEIVE;
import static io.jmpi.tune.sweep.PackedSchedules.REMOTE_RECEIVE;
import static io.jmpi.tune.sweep.PackedSchedules.WORK;
import static io.jmpi.tune.sweep.PackedSchedules.bytesOf;
import static io.jmpi.tune.sweep.PackedSchedules.kindOf;
import static io.jmpi.tune.sweep.PackedSchedules.numberOf;

import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.sweep.PackedSchedules.Connection;
import io.jmpi.tune.topology.Topology;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A collective under the simulator's rules, except that no flow slows another. No event is then later than in the simulator, so
 * this bounds its time from below, as the load of each link does. Where no two connections share a link, as in a ring, it is the
 * simulator's very time. It needs no order of events, which makes it many times faster.
 */
final class UncontendedRun {
    // A step's moment is the end of its transfer, once that is known. Before, it has the sign bit, and in a receive
    // that has been
    // posted it is minus the time of that.
    private static final double UNKNOWN = -0.0;
    private static final double AWAITED = Double.POSITIVE_INFINITY;

    private record Announcement(Connection connection, int send, int receive, double arrival) {}

    private final PackedSchedules schedules;
    private final Costs costs;
    private final long[][] steps;
    private final double[][] moments;
    private final ArrayDeque<Integer> ready = new ArrayDeque<>();

    /** Those that have come before their receives, by its rank and step. */
    private final Map<Long, Announcement> announcements = new HashMap<>();

    // By rank.
    private final double[] times;
    private final int[] nextSteps;
    private final int[] firstUnawaited;
    private final int[] obstacles;

    // By connection. Eager messages may overtake announced ones, so each kind queues on its own, which delays neither.
    private final int[] nextReceives;
    private final double[] eagerEnds;
    private final double[] announcedEnds;

    private UncontendedRun(PackedSchedules schedules, Costs costs) {
        if (costs.eagerLimit() != schedules.eagerLimit) {
            throw new IllegalArgumentException("the schedules were packed for another eager limit");
        }
        this.schedules = schedules;
        this.costs = costs;
        steps = schedules.steps;
        moments = new double[steps.length][];
        for (int rank = 0; rank < steps.length; rank++) {
            moments[rank] = new double[steps[rank].length];
            Arrays.fill(moments[rank], UNKNOWN);
            ready.add(rank);
        }
        times = new double[steps.length];
        nextSteps = new int[steps.length];
        firstUnawaited = new int[steps.length];
        obstacles = new int[steps.length];
        Arrays.fill(obstacles, -1);
        nextReceives = schedules.connections.stream()
                .mapToInt(each -> each.firstReceive)
                .toArray();
        eagerEnds = new double[nextReceives.length];
        announcedEnds = new double[nextReceives.length];
    }

    static Timing of(PackedSchedules schedules, Costs costs, Topology topology) {
        double seconds = new UncontendedRun(schedules, costs).run();
        int channels = topology.channels().size();
        long[] loads = new long[channels + 2 * schedules.steps.length];
        boolean exact = true;
        for (Connection connection : schedules.connections) {
            exact &= Integer.bitCount(connection.kinds) == 1;
            int[] memory = {channels + 2 * connection.from, channels + 2 * connection.to + 1};
            for (int link : connection.channels.length == 0 ? memory : connection.channels) {
                exact &= loads[link] == 0 || connection.bytes == 0;
                loads[link] += connection.bytes;
                seconds = Math.max(seconds, loads[link] / rateOf(connection, costs));
            }
        }
        return new Timing(seconds, exact);
    }

    private static double rateOf(Connection connection, Costs costs) {
        return connection.channels.length == 0 ? costs.memoryBandwidth() : costs.bandwidth();
    }

    private double run() {
        while (!ready.isEmpty()) {
            int rank = ready.removeFirst();
            while (nextSteps[rank] < steps[rank].length && perform(rank, nextSteps[rank])) {
                nextSteps[rank]++;
            }
        }
        if (IntStream.range(0, steps.length).anyMatch(rank -> nextSteps[rank] < steps[rank].length)) {
            throw new IllegalStateException("the ranks deadlock");
        }
        return Arrays.stream(times).max().orElseThrow();
    }

    private boolean perform(int rank, int index) {
        long step = steps[rank][index];
        switch (kindOf(step)) {
            case EAGER_SEND, ANNOUNCED_SEND -> send(schedules.connections.get(numberOf(step)), index);
            case LOCAL_RECEIVE, REMOTE_RECEIVE -> post(rank, index);
            case AWAIT -> {
                return await(rank, numberOf(step));
            }
            case AWAIT_ALL -> {
                while (firstUnawaited[rank] < index && await(rank, firstUnawaited[rank])) {
                    firstUnawaited[rank]++;
                }
                return firstUnawaited[rank] == index;
            }
            default -> times[rank] += costs.toCopy(bytesOf(step));
        }
        return true;
    }

    private void send(Connection connection, int send) {
        times[connection.from] += costs.toSend(connection.channels.length == 0);
        double time = times[connection.from];
        int receive = nextReceives[connection.number];
        nextReceives[connection.number] = numberOf(steps[connection.to][receive]);
        if (kindOf(steps[connection.from][send]) == EAGER_SEND) {
            transmit(connection, send, receive, time, eagerEnds);
            return;
        }
        Announcement announcement = new Announcement(connection, send, receive, time + latencyOf(connection));
        if (receive < nextSteps[connection.to]) {
            answer(announcement, -moments[connection.to][receive]);
        } else {
            announcements.put(key(connection.to, receive), announcement);
        }
    }

    private void post(int rank, int receive) {
        Announcement announcement = announcements.isEmpty() ? null : announcements.remove(key(rank, receive));
        if (announcement != null) {
            answer(announcement, times[rank]);
        } else if (!isKnown(moments[rank][receive])) {
            moments[rank][receive] = -times[rank];
        }
    }

    private void answer(Announcement announcement, double posted) {
        Connection connection = announcement.connection();
        double answered = Math.max(posted, announcement.arrival()) + latencyOf(connection);
        transmit(connection, announcement.send(), announcement.receive(), answered, announcedEnds);
    }

    private void transmit(Connection connection, int send, int receive, double earliest, double[] ends) {
        double end = Math.max(earliest, ends[connection.number])
                + bytesOf(steps[connection.from][send]) / rateOf(connection, costs);
        ends[connection.number] = end;
        finish(connection.from, send, end);
        finish(connection.to, receive, end + latencyOf(connection));
    }

    private void finish(int rank, int transfer, double moment) {
        moments[rank][transfer] = moment;
        if (obstacles[rank] == transfer) {
            obstacles[rank] = -1;
            ready.add(rank);
        }
    }

    private boolean await(int rank, int index) {
        long step = steps[rank][index];
        int kind = kindOf(step);
        double moment = moments[rank][index];
        if (kind == WORK || kind >= AWAIT || moment == AWAITED) {
            return true;
        } else if (!isKnown(moment)) {
            obstacles[rank] = index;
            return false;
        }
        times[rank] = Math.max(times[rank], moment);
        times[rank] += kind >= LOCAL_RECEIVE ? costs.toReceive(kind == LOCAL_RECEIVE, bytesOf(step)) : 0;
        moments[rank][index] = AWAITED;
        return true;
    }

    private double latencyOf(Connection connection) {
        return connection.channels.length * costs.latency();
    }

    private static boolean isKnown(double moment) {
        return Double.doubleToRawLongBits(moment) >= 0;
    }

    private static long key(int rank, int step) {
        return rank * 16_777_259L + step;
    }
}
