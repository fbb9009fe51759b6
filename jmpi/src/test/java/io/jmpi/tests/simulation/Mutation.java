package io.jmpi.tests.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sheet;
import java.util.Deque;

/** A deliberate break of the protocol, which the simulation must catch. */
enum Mutation {
    NONE,
    /** A message overtakes the one before it. No frame is lost or changed. */
    SWAP_MESSAGES,
    SWAP_PIECES,
    REPEAT_PIECE,
    FLIP_BIT,
    DROP_CREDIT,
    DROP_CLEAR,
    DROP_DONE,
    DROP_CANCELLED,
    /** A bulk transfer reports success without its last word. */
    SHORT_TRANSFER,
    /** Peers go on reading a buffer whose send has ended with an error. */
    IGNORE_REVOCATION,
    /** Survivors are never told of a death. */
    HIDE_DEATH,
    /** The engine's own wakes do not reach its helpers. */
    LOSE_WAKE,
    /** A thread that sleeps in a wait is not woken at its end. */
    LOSE_UNPARK,
    /** No frame disturbs a rank that computes. */
    IGNORE_URGENCY,
    /** A rank overwrites what it has posted on a board as soon as its own call is over. */
    DAMAGE_POST,
    /** The wire loses the packets that only return credit. */
    LOSE_NETWORK_CREDIT,
    /** A child seems to have stored a proposal as soon as that is sent, so a root decides before all have. */
    FORGE_HOLDING,
    /** An offer arrives without the bits that its ranks have cleared. */
    BLANK_OFFER,
    /** The news that a communicator is revoked reaches nobody. */
    DROP_REVOKED,
    /** A rank that is only out of reach passes for dead, with no vote. */
    SKIP_VOTE;

    boolean needsDeath() {
        return this == IGNORE_REVOCATION || this == HIDE_DEATH;
    }

    void afterPost(Board board) {
        for (int round = 0; round < Sheet.DEPTH && this == DAMAGE_POST; round++) {
            long slot = Sheet.slot(round);
            long position = board.load(board.rank, slot + Sheet.POSITION);
            boolean inline = (board.load(board.rank, slot + Sheet.SIGNATURE) >>> CallSignature.SHORT_BITS & 1) != 0;
            board.sheet(board.rank).setLong(inline ? slot + Sheet.INLINE : Sheet.DATA + position, 0);
        }
    }

    /** Puts a frame on a link, as this mutation would. */
    void enqueue(Deque<Frame> link, Frame frame) {
        String name = frame.name();
        if ((this == DROP_CREDIT && name.equals("CREDIT"))
                || (this == DROP_CLEAR && name.equals("CLEAR"))
                || (this == DROP_DONE && name.equals("DONE"))
                || (this == DROP_CANCELLED && name.equals("CANCELLED"))) {
            return;
        }
        if (this == FLIP_BIT && name.equals("DATA")) {
            frame.payload().set(JAVA_BYTE, 0, (byte) (frame.payload().get(JAVA_BYTE, 0) ^ 1));
        }
        if (this == REPEAT_PIECE && name.equals("MORE")) {
            link.add(frame);
        }
        if (!link.isEmpty() && swaps(frame) && swaps(link.getLast())) {
            Frame overtaken = link.removeLast();
            link.add(frame);
            link.add(overtaken);
        } else {
            link.add(frame);
        }
    }

    private boolean swaps(Frame frame) {
        return (this == SWAP_MESSAGES && frame.name().equals("ANNOUNCE"))
                || (this == SWAP_PIECES && frame.name().equals("DATA"));
    }
}
