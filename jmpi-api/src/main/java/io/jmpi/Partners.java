package io.jmpi;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Which ranks of one communicator keep copies of each rank's snapshot. It is the same on all of them. */
final class Partners {
    private final Group group;
    private final int[][] byOwner;

    /** Collective. */
    Partners(Comm comm, int wanted) {
        group = comm.group();
        byOwner = choose(comm.allgatherObjects(comm.hostName()), comm.allreduce(wanted, Op.MAX));
    }

    /** Each copy goes to a host that has none yet, if there is one, and there to the rank that keeps the fewest. */
    static int[][] choose(List<String> hostNames, int wanted) {
        int size = hostNames.size();
        Map<String, Integer> numbers = new HashMap<>();
        int[] hosts = hostNames.stream()
                .mapToInt(name -> numbers.computeIfAbsent(name, _ -> numbers.size()))
                .toArray();
        int[][] byOwner = new int[size][Math.min(wanted, size - 1)];
        int[] load = new int[size];
        int[] ranksByLoad = new int[size + 1];
        ranksByLoad[0] = size;
        int leastLoad = 0;
        for (int owner = 0; owner < size; owner++) {
            BitSet usedRanks = new BitSet();
            BitSet usedHosts = new BitSet();
            usedHosts.set(hosts[owner]);
            for (int copy = 0; copy < byOwner[owner].length; copy++) {
                int best = -1;
                int leastCost = Integer.MAX_VALUE;
                // No rank costs less, so a large job's search mostly ends on the next host.
                int floor = leastLoad + (usedHosts.cardinality() == numbers.size() ? size : 0);
                for (int step = 1; step < size && leastCost > floor; step++) {
                    int rank = (owner + step) % size;
                    int cost = load[rank] + (usedHosts.get(hosts[rank]) ? size : 0);
                    if (!usedRanks.get(rank) && cost < leastCost) {
                        best = rank;
                        leastCost = cost;
                    }
                }
                byOwner[owner][copy] = best;
                ranksByLoad[load[best]]--;
                ranksByLoad[++load[best]]++;
                leastLoad += ranksByLoad[leastLoad] == 0 ? 1 : 0;
                usedRanks.set(best);
                usedHosts.set(hosts[best]);
            }
        }
        return byOwner;
    }

    boolean isFor(Comm other) {
        return group.equals(other.group());
    }

    int[] of(int owner) {
        return byOwner[owner];
    }

    /** The owners of the copies that the rank keeps. */
    int[] keptBy(int rank) {
        return IntStream.range(0, byOwner.length)
                .filter(owner -> IntStream.of(byOwner[owner]).anyMatch(partner -> partner == rank))
                .toArray();
    }
}
