package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.spi.BufView;
import java.util.ArrayList;
import java.util.List;

/**
 * A neighbourhood collective: receives and sends that all start at once, in the collectives' space of messages. They
 * share a tag, so those between one pair of ranks meet in the order in which they were added.
 */
public final class NeighborExchange extends CollectiveOperation {
    final List<Receive> receives = new ArrayList<>();
    final List<Send> sends = new ArrayList<>();
    private int unfinished;

    public NeighborExchange(Context context, String name, int tag, long signature) {
        super(context, name);
        identify(tag, signature);
    }

    public void addReceive(BufView<?> block, int source) {
        if (source != Comm.PROC_NULL) {
            Receive receive = new Receive(context, name);
            receive.setBuffer(
                    block.base(), block.offset(), block.bytes(), signature | CallSignature.type(block.type()));
            receive.address(source, tag, true);
            receive.borrowed = true;
            receives.add(receive);
        }
    }

    public void addSend(BufView<?> block, int dest) {
        if (dest != Comm.PROC_NULL) {
            Send send = new Send(context, name);
            send.setBuffer(block.base(), block.offset(), block.bytes(), signature | CallSignature.type(block.type()));
            send.address(dest, tag, true);
            send.borrowed = true;
            sends.add(send);
        }
    }

    @Override
    void begin() {
        reset();
        countStart();
        unfinished = receives.size() + sends.size() + 1; // one for this method, as there may be no parts
        for (int i = 0; i < receives.size(); i++) {
            beginPart(receives.get(i));
        }
        for (int i = 0; i < sends.size(); i++) {
            beginPart(sends.get(i));
        }
        partCompleted();
    }

    private void beginPart(Transfer part) {
        part.parent = this;
        part.begin();
    }

    @Override
    void partCompleted() {
        if (--unfinished > 0) {
            return;
        }
        for (int i = 0; i < receives.size(); i++) {
            checkWhole(receives.get(i));
        }
        for (int i = 0; i < sends.size(); i++) {
            Failure why = sends.get(i).failure;
            if (why != null) {
                fail(why);
            }
        }
        complete();
    }
}
