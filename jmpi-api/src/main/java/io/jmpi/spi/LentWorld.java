package io.jmpi.spi;

import io.jmpi.Comm;
import io.jmpi.MpiSession;
import org.jspecify.annotations.Nullable;

/** The world of a test's rank, which {@code Mpi.run} and {@code Mpi.init} take in place of joining a job. So a test can call a main method. */
public final class LentWorld implements MpiSession {
    private static final ThreadLocal<@Nullable LentWorld> OF_THREAD = new InheritableThreadLocal<>();

    private final Comm world;

    /** A thread that the test has started may outlive it. */
    private volatile boolean returned;

    private LentWorld(Comm world) {
        this.world = world;
    }

    /** To this thread, and to those that it starts, while the test runs. */
    public static void lend(Comm world, Runnable test) {
        LentWorld lent = new LentWorld(world);
        OF_THREAD.set(lent);
        try {
            test.run();
        } finally {
            lent.returned = true;
            OF_THREAD.remove();
        }
    }

    public static @Nullable MpiSession current() {
        LentWorld lent = OF_THREAD.get();
        return lent == null || lent.returned ? null : lent;
    }

    @Override
    public Comm world() {
        return world;
    }

    /** The rank leaves its job when the test ends. */
    @Override
    public void close() {}
}
