package io.jmpi;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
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
        // By how many copies they keep. Mostly the first set has a rank on the next host, so the search is short.
        SortedMap<Integer, BitSet> byLoad = new TreeMap<>();
        byLoad.computeIfAbsent(0, _ -> new BitSet()).set(0, size);
        int[] load = new int[size];
        for (int owner = 0; owner < size; owner++) {
            Set<Integer> usedRanks = new HashSet<>(Set.of(owner));
            Set<Integer> usedHosts = new HashSet<>(Set.of(hosts[owner]));
            for (int copy = 0; copy < byOwner[owner].length; copy++) {
                int best = leastLoaded(
                        byLoad,
                        owner,
                        usedHosts.size() < numbers.size()
                                ? rank -> !usedHosts.contains(hosts[rank])
                                : rank -> !usedRanks.contains(rank));
                byOwner[owner][copy] = best;
                BitSet alike = Objects.requireNonNull(byLoad.get(load[best]));
                alike.clear(best);
                if (alike.isEmpty()) {
                    byLoad.remove(load[best]);
                }
                byLoad.computeIfAbsent(++load[best], _ -> new BitSet()).set(best);
                usedRanks.add(best);
                usedHosts.add(hosts[best]);
            }
        }
        return byOwner;
    }

    /** Of those that fit and keep the fewest, the first after the owner. */
    private static int leastLoaded(SortedMap<Integer, BitSet> byLoad, int owner, IntPredicate fits) {
        for (BitSet ranks : byLoad.values()) {
            for (int from : new int[] {owner, 0}) {
                for (int rank = ranks.nextSetBit(from); rank >= 0; rank = ranks.nextSetBit(rank + 1)) {
                    if (fits.test(rank)) {
                        return rank;
                    }
                }
            }
        }
        throw new IllegalStateException("no rank fits");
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
