package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.Group;
import io.jmpi.core.operation.Context;
import io.jmpi.core.recovery.Outcome;
import io.jmpi.spi.GroupView;
import io.jmpi.spi.Recovery;
import java.util.BitSet;
import java.util.stream.IntStream;

/** One communicator's calls for going on after a death. */
record Recovering(Communicator comm) implements Recovery {
    private Context open(String name) {
        comm.check.open(name);
        return comm.everyone().membership().context();
    }

    @Override
    public void revoke() {
        comm.job().survival().revoke(open("revoke"));
    }

    @Override
    public boolean isRevoked() {
        Context context = open("isRevoked");
        context.poll("isRevoked");
        return context.engine.locked(() -> context.engine.protocol.damage.isRevoked(context));
    }

    @Override
    public Group failed() {
        Context context = open("failed");
        context.poll("failed");
        BitSet lost = context.engine.locked(() -> (BitSet) context.engine.protocol.damage.lost.clone());
        int[] peers = IntStream.range(0, context.size())
                .map(context::peerOf)
                .filter(lost::get)
                .toArray();
        return new GroupView(peers, context.engine.protocol.rank);
    }

    @Override
    public void acknowledgeFailures() {
        comm.check.open("acknowledgeFailures");
        Context context = comm.membership().context();
        context.engine.runLocked(() -> context.engine.protocol.damage.acknowledge(context));
    }

    @Override
    public int agree(int bits) {
        return comm.job()
                .survival()
                .agree(open("agree"), false, new Outcome(bits, new long[0]))
                .bits();
    }

    @Override
    public Comm shrink() {
        Context context = open("shrink");
        Offers offers = new Offers(
                comm.job(),
                context,
                0,
                0,
                comm instanceof Intercommunicator ? Offers.Wish.NO_SHEET : Offers.Wish.WIDE_SHEET);
        offers.fillIn(comm.job()
                .survival()
                .agree(context, true, new Outcome(0, offers.ownWords()))
                .offers());
        return comm.shrunken(offers);
    }
}
