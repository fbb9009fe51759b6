package io.jmpi.compat.mpj;

import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import org.jspecify.annotations.Nullable;

/**
 * This process's place in its job. A process can join only once, but MPJ programs call {@code Init} again after {@code
 * Finalize}, so the session lasts until the JVM ends.
 */
public final class Membership {
    private static @Nullable MpiSession session;

    private Membership() {}

    /** All ranks of the job, which the first call joins. */
    public static synchronized io.jmpi.Comm world() {
        if (session == null) {
            MpiSession joined = Mpi.init();
            session = joined;
            Runtime.getRuntime().addShutdownHook(new Thread("jmpi-mpj-exit") {
                @Override
                public void run() {
                    joined.close();
                }
            });
        }
        return session.world();
    }
}
