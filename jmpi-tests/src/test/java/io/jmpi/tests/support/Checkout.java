package io.jmpi.tests.support;

import java.nio.file.Path;

/** Places in the checkout under test. */
public final class Checkout {
    private Checkout() {}

    /** The root, which Maven passes in. An IDE starts tests in the module's folder. */
    public static Path root() {
        return Path.of(System.getProperty("jmpitest.root", ".."))
                .toAbsolutePath()
                .normalize();
    }

    /** The absolute name of a file, such as {@code bin/jmpi}, for use in a command. */
    public static String file(String relative) {
        return root().resolve(relative).toString();
    }

    /** The {@code java} that runs the tests. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
