package io.jmpi.tests.support;

/** The Linux namespaces that the rigs are made of. */
public final class Namespaces {
    private Namespaces() {}

    /** Requires root, and a kernel that lets it make them, as {@link Requires#that} does. */
    public static void require() {
        Requires.that("root".equals(System.getProperty("user.name")), "root, to make namespaces");
        Outcome probe = Command.of(Requires.program("unshare"), "-numipf", "--mount-proc", "true")
                .run();
        Requires.that(probe.exitCode() == 0, "the right to make namespaces");
    }
}
