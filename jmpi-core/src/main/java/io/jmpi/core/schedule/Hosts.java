package io.jmpi.core.schedule;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Where a communicator's ranks run. Ranks are on one host if they talk through shared memory. Hosts are numbered in the
 * order of their lowest ranks. A rank's <em>place</em> is its number when all are lined up host by host, and a <em>run</em> is a
 * longest stretch of consecutive ranks on one host. Immutable, and the same on all ranks.
 */
public final class Hosts {
    private final int[] hostOfRank;
    private final int[] rankAtPlace;

    /** Each host's first place, and then the number of ranks. */
    private final int[] hostStarts;

    /** Each run's first rank, and then the number of ranks. */
    private final int[] runStarts;

    private final boolean crowded;
    private final boolean rdma;

    /** Hosts that have no network, or talk TCP. */
    public Hosts(int[] labels, boolean crowded) {
        this(labels, crowded, false);
    }

    /** Ranks with equal labels share a host. */
    public Hosts(int[] labels, boolean crowded, boolean rdma) {
        this.crowded = crowded;
        this.rdma = rdma;
        hostOfRank = new int[labels.length];
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] firsts = new int[labels.length + 1];
        int runs = 0;
        for (int rank = 0; rank < labels.length; rank++) {
            Integer known = numbers.putIfAbsent(labels[rank], numbers.size());
            hostOfRank[rank] = known == null ? numbers.size() - 1 : known;
            if (rank == 0 || labels[rank] != labels[rank - 1]) {
                firsts[runs++] = rank;
            }
        }
        firsts[runs] = labels.length;
        hostStarts = new int[numbers.size() + 1];
        for (int host : hostOfRank) {
            hostStarts[host]++;
        }
        // Each entry becomes its host's end, and then counts down to its start.
        for (int host = 1; host < hostStarts.length; host++) {
            hostStarts[host] += hostStarts[host - 1];
        }
        rankAtPlace = new int[labels.length];
        for (int rank = labels.length - 1; rank >= 0; rank--) {
            rankAtPlace[--hostStarts[hostOfRank[rank]]] = rank;
        }
        runStarts = runs == numbers.size() ? hostStarts : Arrays.copyOf(firsts, runs + 1);
    }

    /** The layout of a communicator whose rank i is {@code ranks[i]} here. */
    public Hosts select(int[] ranks) {
        int[] labels = new int[ranks.length];
        for (int i = 0; i < ranks.length; i++) {
            labels[i] = hostOfRank[ranks[i]];
        }
        return new Hosts(labels, crowded, rdma);
    }

    public int ranks() {
        return hostOfRank.length;
    }

    public int count() {
        return hostStarts.length - 1;
    }

    public int hostOf(int rank) {
        return hostOfRank[rank];
    }

    /** In ascending order, in a new array. */
    public int[] ranksOn(int host) {
        return Arrays.copyOfRange(rankAtPlace, hostStarts[host], hostStarts[host + 1]);
    }

    public int sizeOf(int host) {
        return hostStarts[host + 1] - hostStarts[host];
    }

    public int lowestRankOn(int host) {
        return rankAtPlace[hostStarts[host]];
    }

    public int firstPlaceOf(int host) {
        return hostStarts[host];
    }

    public int placeOf(int rank) {
        return Arrays.binarySearch(rankAtPlace, hostStarts[hostOf(rank)], hostStarts[hostOf(rank) + 1], rank);
    }

    public int rankAt(int place) {
        return rankAtPlace[place];
    }

    public int runs() {
        return runStarts.length - 1;
    }

    /** The run may equal {@link #runs}. */
    public int firstRankOf(int run) {
        return runStarts[run];
    }

    public int runOf(int rank) {
        int found = Arrays.binarySearch(runStarts, rank);
        return found >= 0 ? found : -found - 2;
    }

    /** Whether the job's ranks outnumber the cores on some machine, so that each round costs a turn of the scheduler. */
    public boolean crowded() {
        return crowded;
    }

    /** Whether all hosts talk through RDMA devices, on which a message costs far less than over TCP. */
    public boolean rdma() {
        return rdma;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Hosts hosts
                && crowded == hosts.crowded
                && rdma == hosts.rdma
                && Arrays.equals(hostOfRank, hosts.hostOfRank);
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
