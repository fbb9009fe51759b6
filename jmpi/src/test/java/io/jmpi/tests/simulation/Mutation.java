package io.jmpi.tests.simulation;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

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
    HIDE_DEATH;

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
