package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.SplittableRandom;
import org.junit.jupiter.api.function.Executable;

/** Data to send, and the failures to expect, for tests of several packages. */
public final class Expectations {
    /** Ints in a message that every transport sends only once its receive is posted. */
    public static final int LARGE = (1 << 18) + 6;

    private Expectations() {}

    /** Ints that differ for each seed, and at each place. */
    public static int[] pattern(long seed, int length) {
        return new SplittableRandom(seed).ints(length).toArray();
    }

    /** Asserts an exception of the class, whose message has the words. */
    public static void assertFails(ErrorClass expected, String words, Executable call) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        assertTrue(String.valueOf(failure.getMessage()).contains(words), failure::toString);
    }
}
