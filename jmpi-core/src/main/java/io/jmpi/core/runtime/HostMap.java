package io.jmpi.core.runtime;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Host;
import java.util.BitSet;

/** Tells every rank which ranks share hosts, with one value for each host: its ranks, and then a bit if it is crowded. */
final class HostMap {
    private static final String NAME = "host";

    private HostMap() {}

    static void publish(Bootstrap bootstrap, Host host) {
        BitSet members = host.members();
        if (members.cardinality() < bootstrap.size() && members.nextSetBit(0) == bootstrap.rank()) {
            members.set(bootstrap.size(), host.isCrowded());
            bootstrap.put(NAME, members.toByteArray());
        }
    }

    /** After a fence. If ranks keep {@code apart}, each counts as a host of its own, as a dead one does. */
    static Hosts read(Bootstrap bootstrap, Host host, boolean apart) {
        int size = bootstrap.size();
        int[] labels = new int[size];
        boolean crowded = host.isCrowded();
        BitSet placed = host.members().cardinality() == size ? host.members() : bootstrap.dead();
        for (int lowest = placed.nextClearBit(0); lowest < size; lowest = placed.nextClearBit(lowest + 1)) {
            BitSet members = BitSet.valueOf(bootstrap.get(lowest, NAME));
            crowded |= members.get(size);
            members.clear(size);
            for (int rank = lowest; rank >= 0; rank = members.nextSetBit(rank + 1)) {
                labels[rank] = lowest;
            }
            placed.or(members);
        }
        BitSet dead = bootstrap.dead();
        for (int rank = 0; rank < size; rank++) {
            labels[rank] = apart || dead.get(rank) ? rank : labels[rank];
        }
        return new Hosts(labels, crowded);
    }
}
