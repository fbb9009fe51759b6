package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each rank's latest state in its own memory and in that of its <em>partners</em>, which are on other hosts as far as there
 * are any. So the survivors can get back the state of a rank that has died.
 *
 * {@snippet :
 * Snapshots<double[]> snapshots = new Snapshots<>();
 * snapshots.save(comm, cells);                         // now and then
 * List<double[]> all = snapshots.restoreAll(smaller);  // after a shrink
 * }
 *
 * <p>Each rank makes one, and uses it from one thread at a time. Its methods are collective, and are made of the communicator's
 * own collectives, so they throw as those do. The states that a rank sends or gets in one call must fit 2 GiB together.
 *
 * @param <T> the type of a rank's state
 */
public final class Snapshots<T> {
    private final Codec<T> codec;
    private final int partners;

    /** The last that all ranks are known to have, and a later one that some may lack. */
    private Snapshot committed = Snapshot.NONE;

    private Snapshot pending = Snapshot.NONE;

    private @Nullable Partners placement;

    /** One rank's part of what a communicator of {@code size} ranks has saved: encoded states, by their owners' ranks there. */
    private record Snapshot(long number, int size, int rank, Map<Integer, byte[]> states) {
        static final Snapshot NONE = new Snapshot(0, 0, -1, Map.of());

        /** For {@link Inheritance}. */
        int[] inventory() {
            return IntStream.concat(
                            IntStream.of(size, rank), states.keySet().stream().mapToInt(owner -> owner))
                    .toArray();
        }
    }

    /** With the standard codec, and one partner. */
    public Snapshots() {
        this(Codec.standard(), 1);
    }

    /** @param partners how many other ranks keep a copy, the same on all. So many ranks may die between two saves */
    public Snapshots(Codec<T> codec, int partners) {
        if (partners < 1) {
            throw new MpiException(ErrorClass.ARG, "a snapshot needs at least one partner, not " + partners);
        }
        this.codec = codec;
        this.partners = partners;
    }

    /** Replaces the snapshot with copies of these states. If it throws, a restore gives all ranks' old states, or all their new ones. */
    public void save(Comm comm, T state) {
        try (Phase _ = RuntimeComm.asOneCall(comm, "Snapshots.save")) {
            ByteArrayOutputStream encoded = new ByteArrayOutputStream();
            Exception failure = null;
            try {
                codec.encode(state, encoded);
            } catch (IOException | RuntimeException e) {
                failure = e;
            }
            long number = settle(comm) + 1;
            int failed = comm.allreduce(failure == null ? -1 : comm.rank(), Op.MAX);
            if (failed >= 0) {
                String detail = "rank " + failed + " cannot encode its state" + (failure == null ? "" : ": " + failure);
                throw new MpiException(ErrorClass.CONVERSION, "save", comm.rank(), -1, detail, failure);
            }
            // A failed save may have placed them on some ranks only.
            if (!comm.allreduce(placement != null && placement.isFor(comm), Op.LAND) || placement == null) {
                placement = new Partners(comm, partners);
            }
            byte[] own = encoded.toByteArray();
            int[] counts = new int[comm.size()];
            for (int partner : placement.of(comm.rank())) {
                counts[partner] = own.length;
            }
            Gathered<byte[]> incoming = comm.exchanged(Buf.of(own).blocks(counts, new int[comm.size()]));
            Map<Integer, byte[]> states = new HashMap<>(Map.of(comm.rank(), own));
            for (int owner : placement.keptBy(comm.rank())) {
                states.put(owner, blockOf(incoming, owner));
            }
            pending = new Snapshot(number, comm.size(), comm.rank(), states);
            comm.barrier();
            committed = pending;
        }
    }

    /** Returns the number of the latest snapshot that a rank has committed. All who took part have it, so it is now theirs too. */
    private long settle(Comm comm) {
        long latest = comm.allreduce(committed.number, Op.MAX);
        if (committed.number != latest) {
            committed = pending.number == latest ? pending : Snapshot.NONE;
        }
        pending = committed;
        return latest;
    }

    /**
     * Hands each saved state to one rank of a communicator that has shrunk or grown since. A survivor gets its own. Those of the
     * dead go first to the ranks that are new, one to each, and the rest to their partners.
     *
     * @return this rank's share, by the rank that saved it; empty if nothing has been saved
     * @throws MpiException of class {@link ErrorClass#OTHER} on all ranks, if a rank has died with all its partners
     */
    public SortedMap<Integer, T> restore(Comm comm) {
        try (Phase _ = RuntimeComm.asOneCall(comm, "Snapshots.restore")) {
            Inheritance plan = plan(comm);
            ByteArrayOutputStream outgoing = new ByteArrayOutputStream();
            int[] counts = new int[comm.size()];
            int[] offsets = new int[comm.size()];
            for (int owner = 0; owner < plan.size(); owner++) {
                if (plan.giverOf(owner) == comm.rank() && plan.heirOf(owner) != comm.rank()) {
                    offsets[plan.heirOf(owner)] = outgoing.size();
                    counts[plan.heirOf(owner)] = kept(owner).length;
                    outgoing.writeBytes(kept(owner));
                }
            }
            Gathered<byte[]> incoming =
                    comm.exchanged(Buf.of(outgoing.toByteArray()).blocks(counts, offsets));
            SortedMap<Integer, T> share = new TreeMap<>();
            for (int owner = 0; owner < plan.size(); owner++) {
                if (plan.heirOf(owner) == comm.rank()) {
                    int giver = plan.giverOf(owner);
                    share.put(owner, decode(comm, giver == comm.rank() ? kept(owner) : blockOf(incoming, giver)));
                }
            }
            return share;
        }
    }

    /** As {@link #restore}, but every rank gets all states, in the order of the ranks that saved them. */
    public List<T> restoreAll(Comm comm) {
        try (Phase _ = RuntimeComm.asOneCall(comm, "Snapshots.restoreAll")) {
            Inheritance plan = plan(comm);
            Map<Integer, byte[]> given = new HashMap<>(committed.states);
            given.keySet().removeIf(owner -> plan.giverOf(owner) != comm.rank());
            List<Map<Integer, byte[]>> byGiver = comm.allgatherObjects(given);
            List<T> all = new ArrayList<>();
            for (int owner = 0; owner < plan.size(); owner++) {
                all.add(decode(
                        comm,
                        Objects.requireNonNull(byGiver.get(plan.giverOf(owner)).get(owner))));
            }
            return all;
        }
    }

    private Inheritance plan(Comm comm) {
        var _ = settle(comm);
        return new Inheritance(comm.allgatherObjects(committed.inventory()));
    }

    private byte[] kept(int owner) {
        return Objects.requireNonNull(committed.states.get(owner));
    }

    private static byte[] blockOf(Gathered<byte[]> blocks, int rank) {
        return Arrays.copyOfRange(blocks.array(), blocks.offset(rank), blocks.offset(rank) + blocks.count(rank));
    }

    private T decode(Comm comm, byte[] bytes) {
        try {
            return codec.decode(new ByteArrayInputStream(bytes), bytes.length);
        } catch (IOException | RuntimeException e) {
            throw new MpiException(ErrorClass.CONVERSION, "restore", comm.rank(), -1, "cannot decode a state: " + e, e);
        }
    }
}
