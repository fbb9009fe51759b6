package io.jmpi;

import io.jmpi.spi.MpiProvider;
import io.jmpi.spi.Providers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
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
     * Joins the job, runs the body and leaves. The job is the launcher's, or else the one at the address in the setting
     * {@code jmpi.rendezvous}, or else it has one rank. If the body throws under a launcher, the stack is printed and
     * the whole job ends with exit code 1. Otherwise the exception reaches the caller, and the other ranks' calls fail.
     * A process that a rank has started is a job of one rank. In an {@code @MpiTest}, the body gets the test's world.
     *
     * @throws MpiException if a launcher started this process, and it has joined its job before
     */
    public static void run(RankBody body) {
        provider().run(body);
    }

    /**
     * Joins the job until the session is closed, for frameworks. Under a launcher, the job ends with exit code 1 if
     * the calling thread dies of an exception.
     *
     * @throws MpiException if a launcher started this process, and it has joined its job before
     */
    public static MpiSession init() {
        return init(Map.of());
    }

    /** As {@link #init()}, with settings that override system properties and the environment. */
    public static MpiSession init(Map<String, String> settings) {
        return provider().init(settings);
    }

    /**
     * Makes a job of tasks that another engine has started. Each calls this with its own rank, from 0 up, and the job has
     * as many ranks as the rendezvous returns strings.
     *
     * {@snippet :
     * try (MpiSession session = Mpi.join(task.partitionId(), task::allGather)) {
     *     session.world().barrier();
     * }
     * }
     *
     * <p>The session is a guest in its JVM: it never ends the process, and others may be open beside it.
     *
     * @throws MpiException if the rendezvous throws, the tasks do not fit together, or this thread is interrupted
     */
    public static MpiSession join(int rank, Rendezvous rendezvous) {
        return join(rank, rendezvous, Map.of());
    }

    /** As {@link #join(int, Rendezvous)}, with settings that override system properties and the environment. */
    public static MpiSession join(int rank, Rendezvous rendezvous, Map<String, String> settings) {
        return provider().join(rank, rendezvous, settings);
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

    /** The version of the MPI standard whose meanings jmpi follows: "4.1". */
    public static String standardVersion() {
        return "4.1";
    }

    /** The library's name and release, such as "jmpi 0.1.0". */
    public static String libraryVersion() {
        try (InputStream in =
                Objects.requireNonNull(Mpi.class.getResourceAsStream("version.txt"), "io/jmpi/version.txt")) {
            return "jmpi " + new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MpiProvider provider() {
        MpiProvider provider = Providers.find(
                MpiProvider.class,
                "io.jmpi.core.runtime.CoreProvider",
                ServiceLoader.load(MpiProvider.class, Mpi.class.getClassLoader()));
        if (provider == null) {
            throw new MpiException(
                    ErrorClass.OTHER, "the jmpi runtime is missing: depend on io.jmpi:jmpi, not on jmpi-api alone");
        }
        return provider;
    }
}
