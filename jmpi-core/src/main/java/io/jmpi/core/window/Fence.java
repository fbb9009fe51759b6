package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import io.jmpi.datatype.ElementType;
import java.util.Arrays;

/**
 * The fence of a window that some rank reaches by messages. A batch that is all of an origin's accesses to a target needs no answer:
 * the ranks add up how many each target gets, the targets carry them out themselves, and a second collective says that they have.
 * So no helper is woken.
 */
final class Fence {
    private final Communicator comm;
    private final Target[] targets;
    private final Origin origin;
    private final Part own;
    private final Order inbox = new Order();

    /** By rank: first how many batches it gets, and then one more than a target that has refused one of its own. */
    private final int[] tally;

    private final Buf<int[]> tallies;

    Fence(Communicator comm, Target[] targets, Origin origin, Part own) {
        this.comm = comm;
        this.targets = targets;
        this.origin = origin;
        this.own = own;
        tally = new int[targets.length];
        tallies = Buf.of(tally);
    }

    /** Another thread's access waits meanwhile, since it must neither join a batch that has left nor overtake it. */
    void run() {
        synchronized (origin) {
            exchange();
        }
    }

    /** It goes on after a refused access, or the others would wait for good. */
    private void exchange() {
        MpiException refused = null;
        try {
            origin.flushForFence(targets);
        } catch (MpiException e) {
            refused = e;
        }
        Arrays.fill(tally, 0);
        boolean any = false;
        boolean received = false;
        try {
            origin.startBatches(targets, tally);
            comm.allreduce(tallies, Op.SUM);
            int mine = tally[comm.rank()];
            for (int rank = 0; rank < tally.length; rank++) {
                any |= tally[rank] > 0;
                tally[rank] = 0;
            }
            carryOut(mine);
            received = true;
        } finally {
            origin.finishBatches(received);
        }
        if (any) {
            comm.allreduce(tallies, Op.MAX);
        }
        if (refused != null) {
            throw refused;
        } else if (tally[comm.rank()] > 0) {
            throw origin.refusal("fence", tally[comm.rank()] - 1);
        }
    }

    private void carryOut(int batches) {
        Context context = comm.membership().context();
        for (int left = batches; left > 0; left--) {
            var status = context.gateway.receive(
                    context, inbox.memory, 0, Batches.MOST_BYTES, ElementType.BYTE, Comm.ANY_SOURCE, Tags.BATCH);
            for (inbox.rewind(); inbox.offset() < status.bytes(); inbox.skip()) {
                if (!own.apply(inbox, null, 0)) {
                    tally[status.source()] = comm.rank() + 1;
                }
            }
        }
    }
}
