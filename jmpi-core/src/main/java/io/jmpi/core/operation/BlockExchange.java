package io.jmpi.core.operation;

import io.jmpi.Comm;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.spi.BufView;
import java.util.ArrayList;
import java.util.List;

/**
 * A collective whose receives and sends all start at once, each with a buffer of its own: an alltoallw, or a neighbourhood
 * collective. They share a tag, so those between one pair of ranks meet in the order in which they were added.
 */
public final class BlockExchange extends Operation {
    private final List<CallReceive> receives = new ArrayList<>();
    private final List<Send> sends = new ArrayList<>();
    private final Context context;
    private final int tag;
    private final long signature;
    private final boolean inPlace;
    private int unfinished;

    /**
     * @param signature the short form of a {@link CallSignature}, with no type
     * @param inPlace whether each send goes out of a copy, which each start makes, of the receive added with it
     */
    public BlockExchange(Context context, String name, int tag, long signature, boolean inPlace) {
        super(context, name);
        this.context = context;
        this.tag = tag;
        this.signature = signature;
        this.inPlace = inPlace;
    }

    public void addReceive(BufView<?> block, int source) {
        if (source != Comm.PROC_NULL) {
            CallReceive receive = new CallReceive(context, name);
            receive.setBuffer(
                    block.base(), block.offset(), block.bytes(), signature | CallSignature.type(block.type()));
            receive.address(source, tag, true);
            receive.markEssential();
            receives.add(receive);
        }
    }

    public void addSend(BufView<?> block, int dest) {
        if (dest != Comm.PROC_NULL) {
            Send send = new Send(context, name);
            send.setBuffer(
                    inPlace ? Memory.allocate(block.bytes()) : block.base(),
                    inPlace ? 0 : block.offset(),
                    block.bytes(),
                    signature | CallSignature.type(block.type()));
            send.address(dest, tag, true);
            send.markEssential();
            sends.add(send);
        }
    }

    public List<? extends Transfer> sends() {
        return sends;
    }

    public List<? extends Transfer> receives() {
        return receives;
    }

    @Override
    public void begin() {
        for (int i = 0; inPlace && i < sends.size(); i++) {
            Exchange.copyAhead(this, receives.get(i), sends.get(i));
        }
        reset();
        context.calls().onStart(tag);
        unfinished = receives.size() + sends.size() + 1; // one for this method, as there may be no parts
        for (int i = 0; i < receives.size(); i++) {
            receives.get(i).beginFor(this);
        }
        for (int i = 0; i < sends.size(); i++) {
            sends.get(i).beginFor(this);
        }
        partCompleted();
    }

    @Override
    protected void partCompleted() {
        if (--unfinished > 0) {
            return;
        }
        for (int i = 0; i < receives.size(); i++) {
            fail(receives.get(i).shortfall());
        }
        for (int i = 0; i < sends.size(); i++) {
            fail(sends.get(i).failure());
        }
        complete();
    }
}
