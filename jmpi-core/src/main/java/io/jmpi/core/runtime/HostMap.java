package io.jmpi.core.runtime;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Host;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.zip.DeflaterInputStream;
import java.util.zip.InflaterInputStream;

/**
 * Tells every rank which ranks share hosts. Each host's lowest rank publishes its ranks, and then a bit if it is crowded. The job's
 * lowest rank makes one table of those, so that every other needs one request. Both are compressed, and so take some dozens of
 * bytes for any regular placement.
 */
final class HostMap {
    private static final String HOST = "host";
    private static final String TABLE = "hosts";

    private HostMap() {}

    static void publish(Bootstrap bootstrap, Host host) {
        BitSet members = host.members();
        if (members.cardinality() < bootstrap.size() && members.nextSetBit(0) == bootstrap.rank()) {
            members.set(bootstrap.size(), host.isCrowded());
            bootstrap.put(HOST, deflate(members.toByteArray()));
        }
    }

    /**
     * After a fence. It fences again, unless the job has one host. If ranks keep {@code apart}, each counts as a host of its own, as a
     * dead one does. All take the lowest rank's word on whether the network is {@code rdma}, since they must choose the same algorithms.
     */
    static Hosts read(Bootstrap bootstrap, Host host, boolean apart, boolean rdma) {
        int size = bootstrap.size();
        int[] labels = new int[size];
        boolean crowded = host.isCrowded();
        boolean overRdma = false;
        BitSet dead = bootstrap.dead();
        if (host.members().cardinality() < size) {
            int first = dead.nextClearBit(0);
            if (bootstrap.rank() == first) {
                bootstrap.put(TABLE, deflate(gather(bootstrap, rdma)));
            }
            bootstrap.fence();
            ByteBuffer table = ByteBuffer.wrap(inflate(bootstrap.get(first, TABLE)));
            for (int rank = 0, label = 0; rank < size; rank++) {
                label += table.getInt();
                labels[rank] = label;
            }
            crowded = table.get() != 0;
            overRdma = table.get() != 0;
        }
        for (int rank = 0; rank < size; rank++) {
            labels[rank] = apart || dead.get(rank) ? rank : labels[rank];
        }
        return new Hosts(labels, crowded, overRdma);
    }

    /** For each rank, its host's lowest rank less that of the rank before, which repeats. Then whether any host is crowded, and {@code rdma}. */
    private static byte[] gather(Bootstrap bootstrap, boolean rdma) {
        int size = bootstrap.size();
        int[] labels = new int[size];
        boolean crowded = false;
        BitSet placed = bootstrap.dead();
        for (int lowest = placed.nextClearBit(0); lowest < size; lowest = placed.nextClearBit(lowest + 1)) {
            BitSet members = BitSet.valueOf(inflate(bootstrap.get(lowest, HOST)));
            crowded |= members.get(size);
            members.clear(size);
            for (int rank = lowest; rank >= 0; rank = members.nextSetBit(rank + 1)) {
                labels[rank] = lowest;
            }
            placed.or(members);
        }
        ByteBuffer table = ByteBuffer.allocate(size * Integer.BYTES + 2);
        for (int rank = 0; rank < size; rank++) {
            table.putInt(labels[rank] - (rank == 0 ? 0 : labels[rank - 1]));
        }
        return table.put((byte) (crowded ? 1 : 0)).put((byte) (rdma ? 1 : 0)).array();
    }

    private static byte[] deflate(byte[] bytes) {
        return readAll(new DeflaterInputStream(new ByteArrayInputStream(bytes)));
    }

    private static byte[] inflate(byte[] bytes) {
        return readAll(new InflaterInputStream(new ByteArrayInputStream(bytes)));
    }

    private static byte[] readAll(InputStream stream) {
        try (stream) {
            return stream.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
