package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import org.jspecify.annotations.Nullable;

/** The process's one session. This API is static, so its ranks are never threads. */
final class Environment {
    private static final long LEAST_BUFFER_LIMIT = 256L << 20;

    private record Running(
            MpiSession session,
            Intercomm parent,
            Thread mainThread,
            Thread.UncaughtExceptionHandler runtime,
            int threadLevel,
            long startNanos) {}

    private static volatile @Nullable Running running;
    private static volatile boolean finalized;
    private static volatile boolean hasMetOthers;
    private static byte @Nullable [] attached;

    private Environment() {}

    static synchronized void start(int threadLevel) throws MPIException {
        if (isInitialized()) {
            throw new MPIException(MPI.ERR_OTHER, "MPI.Init has been called already", null);
        }
        try {
            MpiSession session = Mpi.init();
            io.jmpi.Comm world = session.world();
            MPI.COMM_WORLD.bind(world);
            MPI.COMM_SELF.bind(world.self());
            Thread main = Thread.currentThread();
            running = new Running(
                    session,
                    new Intercomm(world.parent().map(Environment::met).orElse(null), MPI.COMM_WORLD),
                    main,
                    main.getUncaughtExceptionHandler(),
                    threadLevel,
                    System.nanoTime());
        } catch (MpiException e) {
            throw Errors.checked(e);
        }
    }

    static synchronized void finish() throws MPIException {
        try {
            Running now = running();
            boolean allCame = awaitWorld(now.session().world());
            if (!allCame || hasMetOthers) {
                FreedSends.awaitAll();
            }
            now.session().close();
        } catch (MpiException e) {
            throw Errors.checked(e);
        } finally {
            finalized = true;
            running = null;
            MPI.COMM_WORLD.bind(null);
            MPI.COMM_SELF.bind(null);
        }
    }

    /**
     * Returns once all ranks of the world have come, and so have received what they will; or false after a death. It is no call on
     * the world, which may be revoked, or on which other ranks may yet agree or shrink.
     */
    private static boolean awaitWorld(io.jmpi.Comm world) {
        try {
            world.fromGroup(world.group(), "MPI_Finalize").close();
            return true;
        } catch (MpiException e) {
            if (!e.isRecoverable() && world.failed().size() == 0) {
                throw e;
            }
            return false;
        }
    }

    /** Returns its argument, which leads to another world. */
    static io.jmpi.Intercomm met(io.jmpi.Intercomm others) {
        hasMetOthers = true;
        return others;
    }

    /** Ends the job as an uncaught exception does, through the handler that {@link Mpi#init} has set under a launcher. */
    static void endLaunchedJob(Throwable failure) {
        running().runtime().uncaughtException(Thread.currentThread(), failure);
    }

    static boolean isRunning() {
        return running != null;
    }

    static boolean isInitialized() {
        return isRunning() || finalized;
    }

    static boolean isFinalized() {
        return finalized;
    }

    static int threadLevel() {
        return running().threadLevel();
    }

    static boolean isMainThread() {
        return running().mainThread().equals(Thread.currentThread());
    }

    static double seconds() {
        return (System.nanoTime() - running().startNanos()) / 1e9;
    }

    static Intercomm parent() {
        return running().parent();
    }

    /** The value of a predefined attribute of communicators, or null for any other key. */
    static @Nullable Object attribute(int key) {
        return switch (key) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> false;
            case MPI.APPNUM -> 0;
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> MPI.COMM_WORLD.peer().size();
            default -> null;
        };
    }

    static synchronized void attach(byte[] buffer) {
        if (attached != null) {
            throw new MpiException(ErrorClass.BUFFER, "a buffer is attached already");
        }
        // The runtime charges a message twice the BSEND_OVERHEAD that the program has allowed for.
        MPI.COMM_WORLD.peer().setBufferLimit(Math.max(LEAST_BUFFER_LIMIT, 2L * buffer.length));
        attached = buffer;
    }

    static synchronized byte @Nullable [] detach() {
        MPI.COMM_WORLD.peer().flushBuffered();
        byte[] buffer = attached;
        attached = null;
        return buffer;
    }

    private static Running running() {
        Running now = running;
        if (now == null) {
            throw new MpiException(ErrorClass.OTHER, "the process is in no job");
        }
        return now;
    }
}
