package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.spi.BufView;
import io.jmpi.spi.GroupView;
import io.jmpi.spi.RuntimeComm;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Joins two communicators: their leaders swap rosters, which list the members' world ranks and then their ids. */
final class Bridging {
    private static final String NAME = "intercomm";

    private Bridging() {}

    static Intercomm join(Communicator local, int leader, @Nullable Comm via, int remoteLeader, int tag) {
        local.requireOneGroup(NAME);
        local.check.rank(NAME, "leader", leader, local.size());
        Context bridge = local.rank() == leader ? bridge(local, via, remoteLeader, tag) : null;
        Offers offers = Splitting.gather(local, 0, 0, Offers.Wish.NO_SHEET);
        int[] members = offers.alike(0, local.size());
        int[] peers = offers.peersOf(members);
        int[] ids = offers.idsOf(members);
        Buf<int[]> fetched = bridge == null ? null : swap(bridge, concat(peers, ids), remoteLeader, tag);
        int[] roster = local.broadcasted(fetched, Datatype.INT, leader);
        int[] remotePeers = Arrays.copyOf(roster, roster.length / 2);
        int[] remoteIds = Arrays.copyOfRange(roster, remotePeers.length, roster.length);
        GroupView own = local.membership().context().group();
        for (int peer : remotePeers) {
            if (own.rankOf(peer) != Comm.UNDEFINED) {
                throw local.check.error(ErrorClass.GROUP, NAME, "rank " + peer + " of the world is in both groups");
            }
        }
        return Intercommunicator.of(local, peers, ids, remotePeers, remoteIds);
    }

    private static Context bridge(Communicator local, @Nullable Comm via, int remoteLeader, int tag) {
        if (via == null || !(RuntimeComm.of(via) instanceof Communicator shared)) {
            throw local.check.error(ErrorClass.COMM, NAME, "the leader needs a communicator to the remote leader");
        }
        shared.check.destination(NAME, remoteLeader, tag);
        if (remoteLeader == Comm.PROC_NULL) {
            throw local.check.error(ErrorClass.RANK, NAME, "the remote leader is PROC_NULL");
        }
        return shared.membership().context().aside();
    }

    private static Buf<int[]> swap(Context bridge, int[] roster, int remoteLeader, int tag) {
        int[] theirs = new int[2 * bridge.home.world.size()];
        Send send = Messaging.prepareSend(bridge, NAME, (BufView<?>) Buf.of(roster), remoteLeader, tag, false);
        Receive receive = Messaging.prepareReceive(bridge, NAME, (BufView<?>) Buf.of(theirs), remoteLeader, tag);
        long count = bridge.run(Messaging.prepareExchange(send, receive, false)).count();
        return Buf.of(theirs).slice(0, count);
    }

    static int[] concat(int[] first, int[] second) {
        return IntStream.concat(IntStream.of(first), IntStream.of(second)).toArray();
    }
}
