package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.spi.BufView;
import io.jmpi.spi.ElementType;
import java.util.ArrayList;
import java.util.List;

/**
 * A neighbourhood collective: receives and sends that all start at once, in the collectives' space of messages. They
 * share a tag, so those between one pair of ranks meet in the order in which they were added.
 */
public final class NeighborExchange extends Operation {
    private final int tag;
    final List<Receive> receives = new ArrayList<>();
    final List<Send> sends = new ArrayList<>();
    private int unfinished;

    public NeighborExchange(Context context, String name, int tag) {
        super(context, name);
        this.tag = tag;
    }

    public void addReceive(BufView<?> block, int source) {
        if (source != Comm.PROC_NULL) {
            Receive receive = new Receive(context, name);
            receive.setBuffer(block.base(), block.offset(), block.bytes(), ElementType.BYTE);
            receive.address(source, tag, true);
            receive.borrowed = true;
            receives.add(receive);
        }
    }

    public void addSend(BufView<?> block, int dest) {
        if (dest != Comm.PROC_NULL) {
            Send send = new Send(context, name);
            send.setBuffer(block.base(), block.offset(), block.bytes(), ElementType.BYTE.code());
            send.address(dest, tag, true);
            send.borrowed = true;
            sends.add(send);
        }
    }

    @Override
    void begin() {
        reset();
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
            Receive receive = receives.get(i);
            if (receive.failure != null) {
                fail(receive.failure);
            } else if (receive.bytes() != receive.bytes) {
                fail(new Failure(
                        ErrorClass.COUNT,
                        receive.member,
                        "the ranks' counts differ: " + receive.bytes() + " bytes came where " + receive.bytes
                                + " were due"));
            }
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
