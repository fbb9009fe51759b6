package io.jmpi.tune.placement;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * Mappings of ranks to hosts as permutations. Slots are numbered host by host; an order gives each rank's slot and
 * then the idle slots.
 */
public final class Slots {
    private final int[] capacities;
    private final int[] hostOfSlot;
    private final int ranks;

    public Slots(int[] slotsOfHost, int ranks) {
        if (IntStream.of(slotsOfHost).anyMatch(slots -> slots < 0)) {
            throw new IllegalArgumentException("a host cannot have fewer than 0 slots");
        }
        this.capacities = slotsOfHost.clone();
        this.ranks = ranks;
        hostOfSlot = IntStream.range(0, capacities.length)
                .flatMap(host -> IntStream.range(0, capacities[host]).map(_ -> host))
                .toArray();
        if (ranks > hostOfSlot.length) {
            throw new IllegalArgumentException(ranks + " ranks do not fit in " + hostOfSlot.length + " slots");
        }
    }

    /** The order that fills one host after another. */
    public int[] identity() {
        return IntStream.range(0, hostOfSlot.length).toArray();
    }

    /** The host of each rank. */
    public int[] hosts(int[] order) {
        return IntStream.range(0, ranks).map(rank -> hostOfSlot[order[rank]]).toArray();
    }

    /** The order in which each rank takes the first free slot of its host. */
    public int[] order(int[] hostOfRank) {
        if (hostOfRank.length != ranks) {
            throw new IllegalArgumentException("the mapping has " + hostOfRank.length + " ranks, not " + ranks);
        }
        int[] next = new int[capacities.length];
        for (int host = 1; host < next.length; host++) next[host] = next[host - 1] + capacities[host - 1];
        int[] order = new int[hostOfSlot.length];
        boolean[] used = new boolean[order.length];
        for (int rank = 0; rank < ranks; rank++) {
            int host = hostOfRank[rank];
            if (host < 0 || host >= next.length || next[host] == order.length || hostOfSlot[next[host]] != host) {
                throw new IllegalArgumentException("host " + host + " has no free slot for rank " + rank);
            }
            order[rank] = next[host]++;
            used[order[rank]] = true;
        }
        int idle = ranks;
        for (int slot = 0; slot < order.length; slot++) {
            if (!used[slot]) order[idle++] = slot;
        }
        return order;
    }

    /** One order for all that differ only within hosts. */
    public int[] canonicalWithinHosts(int[] order) {
        return order(hosts(order));
    }

    /** One order for all that differ only within hosts, or by exchanging hosts of equal size. */
    public int[] canonical(int[] order) {
        Map<Integer, Queue<Integer>> unused = new HashMap<>();
        for (int host = 0; host < capacities.length; host++) {
            unused.computeIfAbsent(capacities[host], _ -> new ArrayDeque<>()).add(host);
        }
        int[] renamed = new int[capacities.length];
        Arrays.fill(renamed, -1);
        int[] hosts = hosts(order);
        for (int rank = 0; rank < ranks; rank++) {
            int host = hosts[rank];
            if (renamed[host] < 0) {
                renamed[host] = unused.getOrDefault(capacities[host], new ArrayDeque<>())
                        .remove();
            }
            hosts[rank] = renamed[host];
        }
        return order(hosts);
    }
}
