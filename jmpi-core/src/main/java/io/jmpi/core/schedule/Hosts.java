package io.jmpi.core.schedule;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Where a communicator's ranks run. Ranks are on one host if they talk through shared memory. Hosts are numbered in the
 * order of their lowest ranks. Immutable, and the same on all ranks.
 */
public final class Hosts {
    private final int[] hostOfRank;
    private final int[][] ranksOnHost;
    private final boolean crowded;

    /** Ranks with equal labels share a host. */
    public Hosts(int[] labels, boolean crowded) {
        this.crowded = crowded;
        hostOfRank = new int[labels.length];
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] sizes = new int[labels.length];
        for (int rank = 0; rank < labels.length; rank++) {
            Integer known = numbers.putIfAbsent(labels[rank], numbers.size());
            hostOfRank[rank] = known == null ? numbers.size() - 1 : known;
            sizes[hostOfRank[rank]]++;
        }
        ranksOnHost = new int[numbers.size()][];
        for (int host = 0; host < ranksOnHost.length; host++) {
            ranksOnHost[host] = new int[sizes[host]];
        }
        for (int rank = labels.length - 1; rank >= 0; rank--) {
            ranksOnHost[hostOfRank[rank]][--sizes[hostOfRank[rank]]] = rank;
        }
    }

    /** The layout of a communicator whose rank i is {@code ranks[i]} here. */
    public Hosts select(int[] ranks) {
        int[] labels = new int[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            labels[i] = hostOfRank[ranks[i]];
        }
        return new Hosts(labels, crowded);
    }

    public int ranks() {
        return hostOfRank.length;
    }

    public int count() {
        return ranksOnHost.length;
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /** In ascending order. The caller must not change the array. */
    public int[] ranksOn(int host) {
        return ranksOnHost[host];
    }

    /** Whether the job's ranks outnumber the cores on some machine, so that each round costs a turn of the scheduler. */
    public boolean crowded() {
        return crowded;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Hosts hosts && crowded == hosts.crowded && Arrays.equals(hostOfRank, hosts.hostOfRank);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(hostOfRank);
    }

    @Override
    public String toString() {
        return Arrays.toString(hostOfRank);
    }
}
