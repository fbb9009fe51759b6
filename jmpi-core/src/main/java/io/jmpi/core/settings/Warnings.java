package io.jmpi.core.settings;

/** Where the runtime says what is amiss, but no reason to fail. */
public final class Warnings {
    private Warnings() {}

    /** In one write, so that the warnings of several ranks do not mix. */
    public static void give(String text) {
        System.err.print("jmpi: " + text.stripTrailing() + System.lineSeparator());
    }
}
