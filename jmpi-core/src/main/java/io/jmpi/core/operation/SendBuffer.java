package io.jmpi.core.operation;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.transport.Effort;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The copies that a rank's buffered sends go out of, over all communicators. Its state is under the engine's lock. */
public final class SendBuffer {
    private static final long DEFAULT_LIMIT = 256L << 20;

    /** What a message counts for beyond its data, so that empty ones are bounded too. */
    private static final int MESSAGE_OVERHEAD = 256;

    private final Context world;
    private final Engine engine;
    private final Set<Parcel> parcels = new LinkedHashSet<>();
    private volatile long limit = DEFAULT_LIMIT;
    private long used;

    /** The first failure that no flush has reported. */
    private @Nullable Failure lost;

    public SendBuffer(Context world) {
        this.world = world;
        engine = world.engine;
    }

    public void setLimit(long bytes) {
        limit = bytes;
    }

    /** An operation that is over as soon as it has started, since it only hands over a copy. */
    public Operation prepare(Context context, BufView<?> data, int dest, int tag) {
        return new Buffered(context, data, dest, tag);
    }

    /** A buffered send. Its {@link #outgoing} describes the message, and is never begun. */
    public final class Buffered extends Operation {
        private final Send original;

        private Buffered(Context context, BufView<?> data, int dest, int tag) {
            super(context, "bsend");
            original = Messaging.prepareSend(context, name, data, dest, tag, false);
        }

        @Override
        public Send outgoing() {
            return original;
        }

        @Override
        public void begin() {
            if (original.awaitedMember() != Comm.PROC_NULL) {
                Failure why = space.whyNoMessages();
                if (why != null) {
                    throw exception(why);
                }
                makeRoom(this, original);
                new Parcel(copyOf(this, original)).begin();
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
                        send.awaitedMember(),
                        "a message of " + send.length() + " bytes does not fit the send buffer, of whose " + limit
                                + " bytes " + used + " are in use; see Comm.setBufferLimit"));
            }
        }
    }

    private static Send copyOf(Operation asking, Send send) {
        try {
            Object copy = Memory.allocate(send.length());
            Memory.copy(send.base(), send.offset(), copy, 0, send.length());
            Send twin = new Send(send.space, send.name);
            twin.setBuffer(copy, 0, send.length(), send.signature());
            twin.address(send.awaitedMember(), (int) send.envelope(), false);
            twin.origin = asking.origin;
            return twin;
        } catch (IllegalStateException e) {
            throw asking.exception(Failure.unusableBuffer(send.awaitedMember(), e));
        } catch (OutOfMemoryError e) {
            throw asking.exception(new Failure(
                    ErrorClass.NO_MEM, send.awaitedMember(), "no room to copy " + send.length() + " bytes", e));
        }
    }

    private static long costOf(Send send) {
        return send.length() + MESSAGE_OVERHEAD;
    }

    /**
     * Waits for the messages that are buffered now, and throws if any has been lost since the last flush. A rank that is
     * {@code leaving} will receive no more, so its messages to itself are dropped.
     */
    public void flush(boolean leaving) {
        for (Parcel parcel : engine.locked(() -> List.copyOf(parcels))) {
            if (!leaving) {
                engine.await(parcel, false, Engine.FOREVER);
                continue;
            }
            if (parcel.send.awaitedPeer() == world.rank()) {
                engine.cancel(parcel.send);
            }
            Closing.await(world, "the session, with a buffered message unreceived", parcel);
        }
        Flush flush = new Flush();
        engine.run(flush);
        engine.report(flush);
    }

    /** Reports what was lost. */
    private final class Flush extends Operation {
        Flush() {
            super(world, "flushBuffered");
        }

        @Override
        public void begin() {
            fail(lost);
            lost = null;
            complete();
        }
    }

    /** One copy on its way. */
    public final class Parcel extends Operation {
        private final Send send;

        Parcel(Send send) {
            super(send.space, send.name);
            this.send = send;
        }

        @Override
        public void begin() {
            used += costOf(send);
            parcels.add(this);
            send.beginFor(this);
        }

        @Override
        protected void partCompleted() {
            used -= costOf(send);
            parcels.remove(this);
            Failure why = send.failure();
            if (why != null && lost == null && why.errorClass() != ErrorClass.REVOKED) {
                lost = new Failure(
                        why.errorClass(),
                        send.awaitedPeer(),
                        "a buffered message was lost: " + why.detail(),
                        why.cause());
            }
            complete();
        }
    }
}
