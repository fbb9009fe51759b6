package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.spi.BufView;
import io.jmpi.spi.RuntimeComm;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins two communicators whose leaders can reach each other by messages. */
final class Bridging {
    static final String NAME = "intercomm";

    private Bridging() {}

    static Intercomm join(Communicator local, int leader, @Nullable Comm via, int remoteLeader, int tag) {
        return new Meeting(
                        local,
                        NAME,
                        leader,
                        local.rank() == leader
                                ? lineOn(bridge(local, via, remoteLeader, tag), remoteLeader, tag)
                                : UnaryOperator.identity())
                .hold();
    }

    private static Context bridge(Communicator local, @Nullable Comm via, int remoteLeader, int tag) {
        local.requireOneGroup(NAME);
        if (via == null || !(RuntimeComm.of(via) instanceof Communicator shared)) {
            throw local.check.error(ErrorClass.COMM, NAME, "the leader needs a communicator to the remote leader");
        }
        shared.check.destination(NAME, remoteLeader, tag);
        if (remoteLeader == Comm.PROC_NULL) {
            throw local.check.error(ErrorClass.RANK, NAME, "the remote leader is PROC_NULL");
        }
        return shared.membership().context().aside();
    }

    /** The leader's line for a {@link Meeting}. */
    static UnaryOperator<byte[]> lineOn(Context bridge, int remoteLeader, int tag) {
        return ours -> {
            int[] length = new int[1];
            swap(bridge, Buf.of(new int[] {ours.length}), Buf.of(length), remoteLeader, tag);
            byte[] theirs = new byte[length[0]];
            swap(bridge, Buf.of(ours), Buf.of(theirs), remoteLeader, tag);
            return theirs;
        };
    }

    private static void swap(Context bridge, Buf<?> ours, Buf<?> theirs, int remoteLeader, int tag) {
        Send send = Messaging.prepareSend(bridge, NAME, (BufView<?>) ours, remoteLeader, tag, false);
        Receive receive = Messaging.prepareReceive(bridge, NAME, (BufView<?>) theirs, remoteLeader, tag);
        bridge.run(Messaging.prepareExchange(send, receive, false));
    }
}
