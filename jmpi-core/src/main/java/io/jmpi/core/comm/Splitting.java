package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.core.engine.Context;
import io.jmpi.core.shm.Host;
import java.util.Arrays;
import java.util.Optional;

/** Makes new communicators, with one allgather. */
final class Splitting {
    private static final int FIELDS = 4;

    private Splitting() {}

    /** Empty if the colour is UNDEFINED. */
    static Optional<Membership> split(Comm parent, Membership old, Host host, int color, int key) {
        Context context = old.context();
        int sheet = color == Comm.UNDEFINED ? -1 : host.takeSheet();
        int[] all = new int[FIELDS * parent.size()];
        parent.allgather(Buf.of(new int[] {color, key, context.engine().newContextId(), sheet}), Buf.of(all));
        if (color == Comm.UNDEFINED) {
            return Optional.empty();
        }
        long[] keyThenRank = new long[parent.size()];
        int size = 0;
        for (int member = 0; member < parent.size(); member++) {
            if (all[FIELDS * member] == color) {
                keyThenRank[size++] = (long) all[FIELDS * member + 1] << 32 | member;
            }
        }
        Arrays.sort(keyThenRank, 0, size);
        int[] peers = new int[size];
        int[] ids = new int[size];
        int[] sheets = new int[size];
        int[] oldRanks = new int[size];
        int rank = 0;
        for (int i = 0; i < size; i++) {
            int member = (int) keyThenRank[i];
            peers[i] = context.peerOf(member);
            ids[i] = all[FIELDS * member + 2];
            sheets[i] = all[FIELDS * member + 3];
            oldRanks[i] = member;
            rank = member == parent.rank() ? i : rank;
        }
        Context part = new Context(context.engine(), rank, peers, ids);
        return Optional.of(Membership.of(part, old.hosts().select(oldRanks), host, sheets));
    }
}
