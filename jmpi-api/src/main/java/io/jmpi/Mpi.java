package io.jmpi;

import io.jmpi.spi.MpiProvider;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * Where a program joins its job.
 *
 * {@snippet :
 * Mpi.run(world -> IO.println("rank " + world.rank() + " of " + world.size()));
 * }
 */
public final class Mpi {
    private Mpi() {}

    /**
     * Joins the job, runs the body and leaves. Without a launcher the job has one rank. If the body throws, the stack
     * is printed and the whole job ends with exit code 1; without a launcher the exception reaches the caller instead.
     * A process that a rank has started is a job of one rank too.
     *
     * @throws MpiException if a launcher started this process, and it has joined its job before
     */
    public static void run(RankBody body) {
        provider().run(body);
    }

    /**
     * Joins the job until the session is closed, for frameworks. The job ends with exit code 1 if the calling thread
     * dies of an exception.
     *
     * @throws MpiException if a launcher started this process, and it has joined its job before
     */
    public static MpiSession init() {
        return provider().init();
    }

    /**
     * Runs a job whose ranks are threads of this JVM, and returns when all have ended. The first exception of any rank
     * ends the others' calls and is thrown here; a checked one is the cause of an {@link MpiException}. An interrupt of
     * the caller ends the job in the same way.
     */
    public static void runThreads(int ranks, RankBody body) {
        runThreads(ranks, Map.of(), body);
    }

    /** As {@link #runThreads(int, RankBody)}, with settings that override system properties and the environment. */
    public static void runThreads(int ranks, Map<String, String> settings, RankBody body) {
        provider().runThreads(ranks, settings, body);
    }

    private static MpiProvider provider() {
        for (MpiProvider provider : ServiceLoader.load(MpiProvider.class, Mpi.class.getClassLoader())) {
            return provider;
        }
        throw new MpiException(
                ErrorClass.OTHER, "the jmpi runtime is missing: depend on io.jmpi:jmpi, not on jmpi-api alone");
    }
}
