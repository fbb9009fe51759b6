package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Skips a test whose dependency is missing, except with CI=true, where that is a failure. */
public final class Requires {
    /** Whether the long forms of the tests were asked for. */
    public static final boolean ALL = Boolean.getBoolean("jmpitest.all");

    /** Whether the long forms of the cluster tests were asked for. */
    public static final boolean CLUSTER = ALL || Boolean.getBoolean("jmpitest.cluster");

    private Requires() {}

    /** Requires a condition; {@code what} completes "this test needs". */
    public static void that(boolean present, String what) {
        if (!present && Boolean.parseBoolean(System.getenv("CI"))) {
            fail("this test needs " + what);
        }
        assumeTrue(present, "this test needs " + what);
    }

    /** Requires a program on the PATH, and returns its file. */
    public static String program(String name) {
        for (String folder : System.getenv("PATH").split(File.pathSeparator, -1)) {
            Path file = Path.of(folder, name);
            if (Files.isRegularFile(file) && Files.isExecutable(file)) {
                return file.toString();
            }
        }
        that(false, name + " on the PATH");
        return name;
    }

    /** Skips the test, in CI too, unless the long forms of the cluster tests were asked for. */
    public static void clusterLongForms() {
        assumeTrue(CLUSTER, "runs with scripts/test --cluster");
    }

    /** Makes some cases of a test long forms. */
    public static void longFormsIf(boolean isLong) {
        assumeTrue(ALL || !isLong, "runs with scripts/test --all");
    }

    /** Skips the test, in CI too, unless the long forms were asked for. */
    public static void longForms() {
        assumeTrue(ALL, "runs with scripts/test --all");
    }
}
