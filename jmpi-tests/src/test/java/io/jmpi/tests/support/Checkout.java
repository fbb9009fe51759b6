package io.jmpi.tests.support;

import java.nio.file.Path;
import java.util.stream.Stream;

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

    /** The jars that a rank needs, as {@code jmpi classpath} prints them when given the options. */
    public static String classPath(String... options) {
        return Command.of(file("bin/jmpi"), "classpath")
                .append(options)
                .run()
                .assertSuccess()
                .stdout()
                .strip();
    }

    /** The {@code java} that runs the tests. */
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /**
     * The words that start a JVM without jmpiexec's options. One option stays: a JVM that starts beside another may warn
     * on standard output that its hsperfdata file is locked.
     */
    public static String[] plainJvm(String... arguments) {
        return Stream.concat(Stream.of(java(), "-Xlog:perf+memops=off"), Stream.of(arguments))
                .toArray(String[]::new);
    }
}
