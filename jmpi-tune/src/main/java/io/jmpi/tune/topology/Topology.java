package io.jmpi.tune.topology;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Routers joined by one-way channels. The first {@link #hostRouters} routers have CPUs; the rest only switch. Immutable:
 * callers must not change the arrays that it returns.
 */
public final class Topology {
    public static final int UNREACHABLE = Integer.MAX_VALUE;

    /** One direction of a link. */
    public record Channel(int from, int to) {}

    private final String name;
    private final int hostRouters;
    private final int cpusPerRouter;
    private final int[] sides;
    private final List<Channel> channels;
    private final int[][] leaving;
    private final int[][] entering;

    /** The sides are those of {@link #sides()}. A channel that is listed twice counts once. */
    public Topology(
            String name, int routers, int hostRouters, int cpusPerRouter, int[] sides, Collection<Channel> channels) {
        this.name = name;
        this.hostRouters = hostRouters;
        this.cpusPerRouter = cpusPerRouter;
        this.sides = sides.clone();
        this.channels = channels.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Channel::from).thenComparingInt(Channel::to))
                .toList();
        leaving = byRouter(routers, true);
        entering = byRouter(routers, false);
    }

    private int[][] byRouter(int routers, boolean atSource) {
        List<List<Integer>> lists = new ArrayList<>();
        for (int router = 0; router < routers; router++) {
            lists.add(new ArrayList<>());
        }
        for (int number = 0; number < channels.size(); number++) {
            Channel channel = channels.get(number);
            lists.get(atSource ? channel.from() : channel.to()).add(number);
        }
        return lists.stream()
                .map(list -> list.stream().mapToInt(Integer::intValue).toArray())
                .toArray(int[][]::new);
    }

    public String name() {
        return name;
    }

    public int routers() {
        return leaving.length;
    }

    public int hostRouters() {
        return hostRouters;
    }

    public int cpusPerRouter() {
        return cpusPerRouter;
    }

    public int cpus() {
        return hostRouters * cpusPerRouter;
    }

    public int routerOf(int cpu) {
        return cpu / cpusPerRouter;
    }

    /**
     * The extent of each dimension of a ring, mesh, torus or hypercube, the first varying fastest in a router's number;
     * empty for other networks. Links of the grid may have failed.
     */
    public int[] sides() {
        return sides;
    }

    /** A channel's number is its place here. */
    public List<Channel> channels() {
        return channels;
    }

    /** The numbers of the channels out of a router, by ascending target. */
    public int[] leaving(int router) {
        return leaving[router];
    }

    public int[] entering(int router) {
        return entering[router];
    }

    /** The channel's number, or -1. */
    public int channel(int from, int to) {
        for (int number : leaving[from]) {
            if (channels.get(number).to() == to) {
                return number;
            }
        }
        return -1;
    }

    /** The hops from each router to this one, or {@link #UNREACHABLE}; in a new array. */
    public int[] distancesTo(int target) {
        int[] distances = new int[routers()];
        Arrays.fill(distances, UNREACHABLE);
        distances[target] = 0;
        int[] queue = new int[routers()];
        int queued = 0;
        queue[queued++] = target;
        for (int next = 0; next < queued; next++) {
            for (int number : entering[queue[next]]) {
                int from = channels.get(number).from();
                if (distances[from] == UNREACHABLE) {
                    distances[from] = distances[queue[next]] + 1;
                    queue[queued++] = from;
                }
            }
        }
        return distances;
    }
}
