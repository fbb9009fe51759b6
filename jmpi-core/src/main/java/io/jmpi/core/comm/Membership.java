package io.jmpi.core.comm;

import io.jmpi.core.operation.Context;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Host;
import org.jspecify.annotations.Nullable;

/** What the ranks of a communicator have agreed on in making it. */
public record Membership(
        Context context, Hosts hosts, @Nullable Board board) {
    /** Each rank reads every other's post, which stops paying as ranks grow. */
    private static final int MOST_RANKS_ON_A_BOARD = 32;

    /** {@code sheets} has each rank's board sheet, or -1 if it had none left. */
    public static Membership of(Context context, Hosts hosts, Host host, int[] sheets) {
        boolean possible = hosts.count() == 1 && hosts.ranks() <= MOST_RANKS_ON_A_BOARD;
        int[] peers = new int[context.size()];
        for (int member = 0; member < peers.length; member++) {
            peers[member] = context.peerOf(member);
            possible &= sheets[member] >= 0;
        }
        return new Membership(context, hosts, possible ? new Board(host, context.rank(), peers, sheets) : null);
    }
}
