package io.jmpi.tune.unit;

/**
 * The costs of the modelled bus, a crossbar. Each node has a sending and a receiving port, so all neighbours of a chain
 * can be connected at once. A connection carries one transaction at a time, in either direction.
 */
public final class Bus {
    /** What a connection moves in a cycle. */
    public static final int WORD_BYTES = 4;

    /** One cycle of arbitration and one for the address, before the words of any transaction. */
    static final int OPENING_CYCLES = 2;

    /** A request or a ready is a transaction of one word. */
    static final int SIGNAL_CYCLES = OPENING_CYCLES + 1;

    /** What a piece costs besides its words: request, ready, and the opening of its data. */
    static final int START_UP_CYCLES = 2 * SIGNAL_CYCLES + OPENING_CYCLES;

    private Bus() {}
}
