package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Hosts;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * One collective call of a whole communicator.
 *
 * @param count the length of a block, or the greatest where they are uneven
 * @param uneven whether a reduce-scatter has uneven blocks, as the v forms always do
 */
record Problem(
        Collective collective,
        Hosts hosts,
        int root,
        int count,
        boolean uneven,
        InPlace inPlace,
        boolean commutative,
        Machine machine) {
    enum InPlace {
        NOWHERE,
        EVERYWHERE,
        ON_EVEN_RANKS
    }

    Problem(
            Collective collective,
            Hosts hosts,
            int root,
            int count,
            boolean uneven,
            InPlace inPlace,
            boolean commutative) {
        this(collective, hosts, root, count, uneven, inPlace, commutative, Machine.NO_BOARD);
    }

    static Problem plain(Collective collective, Hosts hosts, int root, int count) {
        return new Problem(collective, hosts, root, count, false, InPlace.NOWHERE, true);
    }

    static boolean isRooted(Collective collective) {
        return switch (collective) {
            case BCAST, REDUCE, GATHER, GATHERV, SCATTER, SCATTERV -> true;
            default -> false;
        };
    }

    static boolean reduces(Collective collective) {
        return switch (collective) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> true;
            default -> false;
        };
    }

    int size() {
        return hosts.ranks();
    }

    Call call(int rank) {
        long own = switch (collective) {
            case BARRIER, ALLTOALLV -> 0;
            case GATHERV, SCATTERV, ALLGATHERV -> length(rank);
            case REDUCE_SCATTER -> uneven ? 0 : count;
            default -> count;
        };
        Extents in = switch (collective) {
            case SCATTERV -> rank == root ? scattered(this::length, rank) : null;
            case ALLTOALLV -> scattered(peer -> length(rank, peer), rank);
            case REDUCE_SCATTER -> uneven ? Extents.packed(lengths(this::length)) : null;
            default -> null;
        };
        Extents out = switch (collective) {
            case GATHERV -> rank == root ? scattered(this::length, rank) : null;
            case ALLGATHERV -> scattered(this::length, rank);
            case ALLTOALLV -> isInPlace(rank) ? in : scattered(peer -> length(peer, rank), rank + 1);
            default -> null;
        };
        int elementBytes = reduces(collective) ? Long.BYTES : 1;
        return new Call(collective, rank, hosts, root, own, elementBytes, isInPlace(rank), commutative, in, out)
                .on(machine.boardOf(hosts.hostOf(rank), hosts.ranksOn(hosts.hostOf(rank)).length));
    }

    private boolean isInPlace(int rank) {
        boolean possible = collective != Collective.BARRIER
                && collective != Collective.BCAST
                && (rank == root || !isRooted(collective));
        return possible && (inPlace == InPlace.EVERYWHERE || (inPlace == InPlace.ON_EVEN_RANKS && rank % 2 == 0));
    }

    private long length(int owner) {
        return count * ((owner * 5L + size()) % 4) / 3;
    }

    /** An exchange in place needs the same length in both directions. */
    private long length(int from, int to) {
        return length(inPlace == InPlace.NOWHERE ? 2 * from + to : from + to);
    }

    private long[] lengths(IntToLongFunction length) {
        return IntStream.range(0, size()).mapToLong(length).toArray();
    }

    /** Packed, in order with gaps, or backwards with gaps: ranks need not agree on where blocks lie. */
    private Extents scattered(IntToLongFunction length, int variant) {
        long[] counts = lengths(length);
        long[] offsets = new long[counts.length];
        int style = (variant + count) % 3;
        long end = 0;
        for (int i = 0; i < counts.length; i++) {
            int owner = style == 2 ? counts.length - 1 - i : i;
            offsets[owner] = end + (style == 0 ? 0 : i % 2);
            end = offsets[owner] + counts[owner];
        }
        return new Extents(offsets, counts);
    }
}
