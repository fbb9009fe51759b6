package io.jmpi.tests.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.function.Executable;

/** What the tests of topologies and partitions share. */
final class Checks {
    /** Ints in a message that every transport sends only once its receive is posted. */
    static final int LARGE = (1 << 18) + 6;

    private Checks() {}

    /** Ints that differ for each seed, and at each place. */
    static int[] pattern(long seed, int length) {
        return new SplittableRandom(seed).ints(length).toArray();
    }

    /** Asserts an exception of the class, whose message has the words. */
    static void assertFails(ErrorClass expected, String words, Executable call) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        assertTrue(String.valueOf(failure.getMessage()).contains(words), failure::toString);
    }
}
