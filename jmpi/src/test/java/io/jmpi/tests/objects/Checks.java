package io.jmpi.tests.objects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import org.junit.jupiter.api.function.Executable;

/** What the tests of objects share. */
final class Checks {
    /** The standard codec does not take it. */
    @SuppressWarnings("UnnecessaryStringBuilder")
    static final Object UNSUPPORTED = new StringBuilder();

    private Checks() {}

    static void assertFails(ErrorClass expected, Executable call, String... words) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        assertMentions(failure, words);
    }

    static void assertMentions(Throwable failure, String... words) {
        for (String word : words) {
            assertTrue(failure.getMessage().contains(word), () -> failure + " does not mention " + word);
        }
    }

    static byte[] encode(Object value) throws IOException {
        return encode(Codec.standard(), value);
    }

    static byte[] encode(Codec<Object> codec, Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        codec.encode(value, bytes);
        return bytes.toByteArray();
    }

    static Object decode(byte[] bytes) throws IOException {
        return decode(Codec.standard(), bytes);
    }

    static Object decode(Codec<Object> codec, byte[] bytes) throws IOException {
        return codec.decode(new ByteArrayInputStream(bytes), bytes.length);
    }
}
