package io.jmpi.core.recovery;

import java.util.Arrays;

/**
 * What some ranks have brought to an agreement, and in the end what all decide.
 *
 * @param bits the AND of theirs
 * @param offers for a shrink, two words for each: its rank, and what it offers to the new communicator
 */
@SuppressWarnings("ArrayRecordComponent") // never changed or compared
public record Outcome(int bits, long[] offers) {
    static final Outcome NONE = new Outcome(-1, new long[0]);

    Outcome and(Outcome other) {
        long[] both = Arrays.copyOf(offers, offers.length + other.offers.length);
        System.arraycopy(other.offers, 0, both, offers.length, other.offers.length);
        return new Outcome(bits & other.bits, both);
    }
}
