package io.jmpi.tune.unit;

/** A node's memory and the registers of its message unit. What a cycle writes can be read from the next cycle on. */
final class Node {
    final byte[] memory;

    /** Until this cycle the unit is busy with earlier work, and neither answers nor passes on a request. */
    final int freeAt;

    int heldBytes;
    boolean requested;
    boolean restIsReady;

    int nextHeldBytes;
    boolean nextRequested;
    boolean nextRestIsReady;

    /** The cycles that passed until the last byte was here. */
    long completeAt;

    Node(int bytes, int freeAt) {
        memory = new byte[bytes];
        this.freeAt = freeAt;
    }

    /** The clock's edge after so many cycles. */
    void latch(long cycles) {
        if (heldBytes < memory.length && nextHeldBytes == memory.length) {
            completeAt = cycles;
        }
        heldBytes = nextHeldBytes;
        requested = nextRequested;
        restIsReady = nextRestIsReady;
    }
}
