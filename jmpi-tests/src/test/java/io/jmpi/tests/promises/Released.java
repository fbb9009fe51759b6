package io.jmpi.tests.promises;

import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/** The record of what releases have promised, in {@code src/test/released}. */
final class Released {
    /** Set by {@code scripts/renew-baseline}. A test renews its list only after it has passed. */
    static final boolean RENEWING = Boolean.getBoolean("jmpitest.renew");

    private Released() {}

    static Path path(String name) {
        return Checkout.root().resolve("jmpi-tests/src/test/released").resolve(name);
    }

    static List<String> lines(String name) throws IOException {
        List<String> lines = Files.readAllLines(path(name)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        if (lines.isEmpty()) {
            throw new IOException(path(name) + " is empty, so it guards nothing");
        }
        return lines;
    }

    static void write(String name, Collection<String> lines) throws IOException {
        Files.writeString(
                path(name),
                "# Written by scripts/renew-baseline; see docs/compatibility.md.\n" + String.join("\n", lines) + "\n");
    }
}
