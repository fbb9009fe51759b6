package io.jmpi.core.protocol;

import io.jmpi.ErrorClass;
import io.jmpi.core.transport.Transport;
import io.jmpi.spi.Failure;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The state of the protocols with one other rank, made on first use. */
final class Peer {
    final int rank;
    final Transport transport;
    final long eagerLimit;

    /** The longest message that goes eagerly in one frame. */
    final long wholeLimit;

    // What it has of this rank's budget, and how many of its frames had come when that was last reviewed.
    long allowance;
    long borrowed;
    long framesAtLastLook;

    /** Whether it has been asked for credit back, and has not answered. */
    boolean recalled;

    /** Credit goes back to it once more than this is owed. */
    long creditBatch;

    /** What messages call it, if it is of another job. */
    @Nullable
    String foreignName;

    /** Whether this rank goes on without it. */
    boolean dispensable;

    /** What this rank may still send eagerly. */
    long credit;

    /** Credit that the peer has spent on messages that are now received. */
    long creditOwed;

    // The frames of the program's messages, which notes are not. A control frame counts once it is queued.
    long framesSent;
    long framesReceived;

    /** Whether it has left the job, and all that it sent has been read. */
    boolean gone;

    /** Why it was given up, if it was. Nothing more goes to it, and its frames are dropped. */
    @Nullable
    String loss;

    /** The note that is arriving, and how much of it has. */
    long @Nullable [] note;

    int noteBytes;
    boolean hasSentNote;

    // What waits for room in the transport. Only the order within each queue matters.
    final ArrayDeque<Control> controls = new ArrayDeque<>(0);
    final SendQueue unsent = new SendQueue();
    final ArrayDeque<Send> streams = new ArrayDeque<>(0);
    boolean backlogged;

    /** The {@link Receive} or {@link Arrival} that the peer's MORE frames fill. */
    @Nullable
    Transfer filling;

    /** Whether its last eager message came in pieces. */
    boolean sentPieces;

    /** The receives, and the arrivals with a loan, that the peer's DATA frames fill, in order. */
    final ArrayDeque<Transfer> cleared = new ArrayDeque<>(0);

    /** A frame that belongs to no message's data. */
    record Control(int kind, long first, long second, Object base, long offset, int bytes) {}

    Peer(int rank, Transport transport, long credit) {
        this.rank = rank;
        this.transport = transport;
        this.credit = credit;
        allowance = credit;
        creditBatch = credit / 4;
        eagerLimit = transport.eagerLimit();
        wholeLimit = Math.min(eagerLimit, transport.pieceBytes(0));
    }

    /** The first of {@link #cleared}, where a receive takes the place of the arrival that it has matched. */
    @Nullable
    Transfer nextCleared() {
        if (cleared.peek() instanceof Arrival arrival && arrival.heir != null) {
            cleared.pop();
            cleared.push(arrival.heir);
        }
        return cleared.peek();
    }

    String name() {
        return foreignName != null ? foreignName : "rank " + rank + " of the world";
    }

    Failure failureFor(int member) {
        return new Failure(
                dispensable ? ErrorClass.PROC_FAILED : ErrorClass.PROC_ABORTED, member, Objects.requireNonNull(loss));
    }
}
