package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.List;

/** How a command ended. Its {@code toString} is meant as an assertion's message. */
public record Outcome(List<String> command, int exitCode, String stdout, String stderr) {
    private static final int SHOWN_CHARS = 8000;

    /** Asserts exit code 0. */
    public Outcome assertSuccess() {
        assertEquals(0, exitCode, this::toString);
        return this;
    }

    /** Asserts any other exit code. */
    public Outcome assertFailure() {
        assertNotEquals(0, exitCode, this::toString);
        return this;
    }

    @Override
    public String toString() {
        return shorten(String.join(" ", command)) + "\nexit code " + exitCode + "\n--- stdout\n" + shorten(stdout)
                + "--- stderr\n" + shorten(stderr);
    }

    private static String shorten(String text) {
        return text.length() <= SHOWN_CHARS
                ? text
                : text.substring(0, SHOWN_CHARS / 2) + "\n...\n" + text.substring(text.length() - SHOWN_CHARS / 2);
    }
}
