package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Status;
import io.jmpi.core.memory.Payload;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** The receiving end of a message. It is its own status. */
public class Receive extends Transfer implements Status {
    /** Bounds one progress step. */
    private static final int MOST_BYTES_AT_ONCE = 256 << 10;

    /** Whether it is a wildcard that stays posted for long, with a tag that no other receive has. It then slows no other. */
    public boolean standing;

    /** Orders posted receives across the queues of different wildcards. */
    long sequence;

    // What matched.
    int sourcePeer;
    long messageBytes;
    long messageSignature;
    long messageId;
    private int source;
    private int tag;
    private long acceptedBytes;
    private ElementType<?> type = ElementType.BYTE;

    public Receive(MessageSpace space, String name) {
        super(space, name);
    }

    public final void address(int from, int wantedTag, boolean collective) {
        member = from;
        peer = space.peerOrSpecial(from);
        envelope = Envelopes.of(space.id, wantedTag, collective);
    }

    /** Gives a point-to-point receive its buffer and its address. */
    @SuppressWarnings("ReferenceEquality") // a store costs a write barrier
    public final Receive aim(
            Object newBase, long newOffset, long newBytes, ElementType<?> newType, int from, int wantedTag) {
        setBuffer(newBase, newOffset, newBytes, newType.signature());
        if (type != newType) {
            type = newType;
        }
        member = from;
        peer = space.peerOrSpecial(from);
        envelope = Envelopes.of(space.id, wantedTag, false);
        return this;
    }

    @SuppressWarnings("ReferenceEquality") // as above
    public final void setBuffer(Object newBase, long newOffset, long newBytes, ElementType<?> newType) {
        setBuffer(newBase, newOffset, newBytes, newType.signature());
        if (type != newType) {
            type = newType;
        }
    }

    @Override
    public void begin() {
        clear();
        if (peer == Comm.PROC_NULL) {
            complete();
        } else {
            space.protocol.inbound.post(this);
        }
    }

    final void clear() {
        reset();
        source = peer == Comm.PROC_NULL ? Comm.PROC_NULL : Comm.ANY_SOURCE;
        tag = Comm.ANY_TAG;
        acceptedBytes = 0;
        position = 0;
    }

    @Override
    public void withdraw() {
        if (space.protocol.matcher.unpost(this)) {
            markWithdrawn();
            complete();
        }
    }

    @Override
    public final void giveUp(Failure why) {
        if (space.protocol.matcher.unpost(this)) {
            fail(why);
            complete();
        }
    }

    /** Takes on a message. One that is too long or of another type is consumed all the same, and the receive fails. */
    final void match(int from, long messageEnvelope, long length, long sentSignature) {
        sourcePeer = from;
        source = member >= 0 ? member : space.rankOf(from);
        tag = (int) messageEnvelope;
        messageBytes = length;
        messageSignature = sentSignature;
        acceptedBytes = length;
        if (length > bytes || sentSignature != signature) {
            check();
        }
    }

    private void check() {
        if (Envelopes.isCollective(envelope)) {
            checkCall();
        } else {
            checkType();
        }
    }

    private void checkCall() {
        if (messageSignature == MessageTypes.FAILED) {
            acceptedBytes = 0;
            fail(new Failure(ErrorClass.OTHER, source, "the operation has failed on the peer").blamingPeer());
            return;
        }
        fail(disagreement(messageSignature, messageBytes));
        if (failure != null) {
            acceptedBytes = 0;
        } else if (messageBytes > bytes) {
            acceptedBytes = bytes;
            fail(otherCount());
        }
    }

    /** For a part of a collective: why a message with another signature or length does not belong to the call. */
    protected @Nullable Failure disagreement(long sentSignature, long sentBytes) {
        return null;
    }

    /** For a part of a collective, which must get exactly its buffer's length. */
    public final Failure otherCount() {
        return Failure.otherCount(source, messageBytes, bytes);
    }

    private void checkType() {
        int sent = (int) messageSignature;
        int wanted = (int) signature;
        if (messageBytes > 0
                && !MessageTypes.agree(sent, wanted)
                && !MessageTypes.startsWith(type, sent, messageBytes)) {
            acceptedBytes = 0;
            String holds = "the message with tag " + tag + " holds " + MessageTypes.describeBeside(sent, wanted);
            fail(
                    wanted == MessageTypes.OBJECT
                            ? new Failure(
                                    ErrorClass.CONVERSION,
                                    source,
                                    holds + ", not written by the standard codec or any other")
                            : new Failure(ErrorClass.TYPE, source, holds + ", but the buffer " + type));
        } else if (messageBytes > bytes) {
            acceptedBytes = bytes;
            int shift = type.shift();
            fail(new Failure(
                    ErrorClass.TRUNCATE,
                    source,
                    "a message of " + (messageBytes >> shift) + " " + type.basic() + " elements (" + messageBytes
                            + " bytes) does not fit a buffer of " + (bytes >> shift) + " (" + bytes + " bytes)"));
        }
    }

    /** Stores the message's next piece, and tells whether it was the last. */
    final boolean store(Payload from, long fromOffset, long length) {
        long wanted = length < acceptedBytes - position ? length : acceptedBytes - position;
        if (wanted > 0) {
            try {
                from.copyTo(fromOffset, base, offset + position, wanted);
            } catch (IllegalStateException e) {
                acceptedBytes = 0;
                fail(Failure.unusableBuffer(source, e));
            }
        }
        position += length;
        return position >= messageBytes;
    }

    /** After {@link #store}: the same for the pieces of this kind that the peer's transport has next. */
    final boolean storeMore(Peer from, int kind) {
        int room = Math.clamp(acceptedBytes - position, 0, MOST_BYTES_AT_ONCE);
        long taken = room > 0 ? from.transport.tryTakePieces(kind, base, offset + position, room) : 0;
        from.framesReceived += taken >>> 32;
        position += (int) taken;
        return position >= messageBytes;
    }

    /** For one that has succeeded and will be reused: lets go of the program's buffer, and returns a status that lasts. */
    public final Status retire(StatusCache statuses) {
        forgetBuffer();
        return statuses.of(source, tag, count(), acceptedBytes);
    }

    @Override
    public final Receive incoming() {
        return this;
    }

    /** Later receives have higher numbers. */
    public final long sequence() {
        return sequence;
    }

    /** Of the message that it has matched. */
    public final long messageSignature() {
        return messageSignature;
    }

    @Override
    public final Status status() {
        return this;
    }

    @Override
    public final int source() {
        return source;
    }

    @Override
    public final int tag() {
        return tag;
    }

    @Override
    public final long count() {
        long elementBytes = type.size();
        if (elementBytes == 1L << type.shift() || acceptedBytes == 0) {
            return acceptedBytes >> type.shift();
        }
        return acceptedBytes % elementBytes == 0 ? acceptedBytes / elementBytes : Comm.UNDEFINED;
    }

    @Override
    public final long bytes() {
        return acceptedBytes;
    }

    @Override
    public final boolean cancelled() {
        return cancelled;
    }

    @Override
    public final String toString() {
        return isOver() ? MessageStatus.describe(this) : "pending " + name;
    }
}
