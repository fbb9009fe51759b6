package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.Effort;
import io.jmpi.spi.BufView;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The copies that a rank's buffered sends go out of, over all communicators. Its state is under the engine's lock. */
public final class SendBuffer {
    private static final long DEFAULT_LIMIT = 256L << 20;

    /** What a message counts for beyond its data, so that empty ones are bounded too. */
    private static final int MESSAGE_OVERHEAD = 256;

    private final Engine engine;
    private final Set<Parcel> parcels = new LinkedHashSet<>();
    private volatile long limit = DEFAULT_LIMIT;
    private long used;

    /** The first failure that no flush has reported. */
    private @Nullable Failure lost;

    public SendBuffer(Engine engine) {
        this.engine = engine;
    }

    public void setLimit(long bytes) {
        limit = bytes;
    }

    /** An operation that is over as soon as it has started, since it only hands over a copy. */
    public Operation prepare(Context context, BufView<?> data, int dest, int tag) {
        return new Buffered(context, data, dest, tag);
    }

    final class Buffered extends Operation {
        private final BufView<?> data;
        private final int dest;
        private final int tag;

        private Buffered(Context context, BufView<?> data, int dest, int tag) {
            super(context, "bsend");
            this.data = data;
            this.dest = dest;
            this.tag = tag;
        }

        Send newSend() {
            return (Send) Messaging.prepareSend(context, name, data, dest, tag, false);
        }

        @Override
        void begin() {
            if (dest != Comm.PROC_NULL) {
                Send send = newSend();
                makeRoom(this, send);
                moveToCopy(this, send);
                new Parcel(send).begin();
            }
            reset();
            complete();
        }
    }

    private void makeRoom(Operation asking, Send send) {
        while (costOf(send) > limit - used) {
            if (parcels.isEmpty() || engine.progress.step(Effort.HELPING) == 0) {
                throw asking.exception(new Failure(
                        ErrorClass.BUFFER,
                        send.member,
                        "a message of " + send.bytes + " bytes does not fit the send buffer, of whose " + limit
                                + " bytes " + used + " are in use; see Comm.setBufferLimit"));
            }
        }
    }

    private static void moveToCopy(Operation asking, Send send) {
        try {
            Object copy = Memory.allocate(send.bytes);
            Memory.copy(send.base, send.offset, copy, 0, send.bytes);
            send.setBuffer(copy, 0, send.bytes, send.signature);
        } catch (IllegalStateException e) {
            throw asking.exception(Failure.freedMemory(send.member, e));
        } catch (OutOfMemoryError e) {
            throw asking.exception(
                    new Failure(ErrorClass.NO_MEM, send.member, "no room to copy " + send.bytes + " bytes", e));
        }
    }

    private static long costOf(Send send) {
        return send.bytes + MESSAGE_OVERHEAD;
    }

    /**
     * Waits for the messages that are buffered now, and throws if any has been lost since the last flush. A rank that is
     * {@code leaving} will receive no more, so its messages to itself are dropped.
     */
    public void flush(boolean leaving) {
        Flush flush = new Flush();
        for (Parcel parcel : engine.locked(() -> List.copyOf(parcels))) {
            if (!leaving) {
                engine.await(parcel, false, Waiter.FOREVER);
                continue;
            }
            if (parcel.send.peer == engine.world().rank()) {
                engine.cancel(parcel.send);
            }
            Closing.await(engine.world(), "the session, with a buffered message unreceived", parcel);
        }
        engine.runLocked(() -> engine.runToEnd(flush));
    }

    /** Reports what was lost. */
    private final class Flush extends Operation {
        Flush() {
            super(engine.world(), "flushBuffered");
        }

        @Override
        void begin() {
            reset();
            failure = lost;
            lost = null;
            complete();
        }
    }

    /** One copy on its way. */
    final class Parcel extends Operation {
        final Send send;

        Parcel(Send send) {
            super(send.context, send.name);
            this.send = send;
        }

        @Override
        void begin() {
            reset();
            used += costOf(send);
            parcels.add(this);
            send.parent = this;
            send.begin();
        }

        @Override
        void partCompleted() {
            used -= costOf(send);
            parcels.remove(this);
            Failure why = send.failure;
            if (why != null && lost == null) {
                lost = new Failure(
                        why.errorClass(), send.peer, "a buffered message was lost: " + why.detail(), why.cause());
            }
            complete();
        }
    }
}
