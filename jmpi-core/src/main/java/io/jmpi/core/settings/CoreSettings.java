package io.jmpi.core.settings;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.List;

/** The settings of the core runtime. */
public final class CoreSettings {
    public static final Setting<String> TRANSPORT = Setting.choice(
            "jmpi.transport",
            List.of("auto", "shm", "tcp", "fabric"),
            "How ranks talk. auto uses shared memory inside a host, and RDMA or else jmpi's own TCP between hosts. tcp is that, and fabric is libfabric, between all ranks.");

    public static final Setting<String> PROGRESS = Setting.choice(
            "jmpi.progress",
            List.of("on-demand", "dedicated", "none"),
            "Who moves messages while the program computes: a thread that is woken when needed, one that polls on a spare core, or nobody.");

    public static final Setting<Long> UNEXPECTED_BUDGET = Setting.number(
            "jmpi.unexpected-budget",
            "32m",
            0,
            1L << 40,
            "Bytes that a rank keeps of messages that it has not yet asked for. Past it, senders wait for the match.");

    public static final Setting<String> CHECK = Setting.choice(
            "jmpi.check",
            List.of("off", "on"),
            "Whether to look for mistakes in the program's use of MPI, at a cost in speed, and end the job at the first.");

    public static final Setting<String> TRACE = Setting.text(
            "jmpi.trace", "", "a folder", "Where each rank records its operations, for `jmpi report` and `jmpi tune`.");

    public static final Setting<String> PROFILE = Setting.text(
            "jmpi.profile", "", "a file", "A profile from `jmpi tune`. Settings that are given otherwise win over it.");

    public static final Setting<String> TUNE = Setting.text(
            "jmpi.tune",
            "",
            "a file",
            "Makes the job try algorithms for its collectives as it runs. Rank 0 writes the fastest there, as a profile.");

    public static final Setting<Long> PEER_TIMEOUT = Setting.number(
            "jmpi.peer-timeout",
            "300",
            1,
            1_000_000,
            "Seconds after which a rank or host that does not answer over the network counts as lost.");

    public static final Setting<String> SURVIVE = Setting.choice(
            "jmpi.survive",
            List.of("off", "on"),
            "Whether the job goes on when a rank dies. Then only the calls that need that rank fail.");

    public static final Setting<Long> POOL_ATTEMPTS = Setting.number(
            "jmpi.pool.attempts",
            "3",
            1,
            1000,
            "How many workers may die of one task of a pool, before its future fails.");

    public static final Setting<String> NAMES_DIRECTORY = Setting.text(
            "jmpi.names.directory",
            "/tmp",
            "a folder",
            "Where published names are kept. Jobs that see the same folder share them.");

    public static final Setting<Long> HANG_REPORT = Setting.number(
            "jmpi.hang-report",
            "300",
            0,
            1_000_000,
            "Under other launchers than jmpiexec: seconds after which a blocked rank prints what it waits for. 0 is never.");

    public static final Setting<String> SHM_DIRECTORY = Setting.text(
            "jmpi.shm.directory",
            "auto",
            "a folder",
            "Where shared memory is created. auto is /dev/shm, or the temporary folder where there is none.");

    public static final Setting<Long> SHM_EAGER_LIMIT = Setting.number(
            "jmpi.shm.eager-limit",
            "256k",
            0,
            1 << 30,
            "The longest message, in bytes, that goes through shared memory before its receive is posted.");

    public static final Setting<Long> SHM_PIECE = Setting.number(
            "jmpi.shm.piece",
            "16k",
            64,
            32 << 10,
            "The longest piece, in bytes, into which a message is cut so that the two copies overlap.");

    public static final Setting<Long> SHM_LANES = Setting.number(
            "jmpi.shm.lanes", "8", 0, 64, "How many of a rank's peers get a ring of their own. The rest share one.");

    public static final Setting<String> SHM_SINGLE_COPY = Setting.choice(
            "jmpi.shm.single-copy",
            List.of("auto", "on", "off"),
            "Whether large messages are copied straight between processes. With on, the job fails if they cannot be.");

    public static final Setting<String> PMIX_LIBRARY = Setting.text(
            "jmpi.pmix.library",
            "auto",
            "a file",
            "The libpmix for Open MPI's mpirun and srun --mpi=pmix. auto is the launcher's own, or else the system's.");

    private CoreSettings() {}

    /** Whether that value of {@link #TRANSPORT} has the ranks of one host use the network too. */
    public static boolean isNetwork(String transport) {
        return transport.equals("tcp") || transport.equals("fabric");
    }

    public static boolean survives(Settings settings) {
        return settings.get(SURVIVE).equals("on");
    }

    /** Throws if it is on beside a setting that rules it out. */
    public static boolean tunes(Settings settings) {
        if (settings.given(TUNE) == null) {
            return false;
        } else if (survives(settings)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "--tune (jmpi.tune) cannot go with --survive: after a death the ranks could differ on an algorithm");
        } else if (settings.given(TRACE) != null) {
            throw new MpiException(
                    ErrorClass.ARG,
                    "--tune (jmpi.tune) cannot go with --trace: the trace would show the trials. Trace a run with the profile.");
        }
        return true;
    }

    public static List<Setting<?>> declared() {
        return List.of(
                TRANSPORT,
                PROGRESS,
                UNEXPECTED_BUDGET,
                CHECK,
                TRACE,
                PROFILE,
                TUNE,
                PEER_TIMEOUT,
                SURVIVE,
                POOL_ATTEMPTS,
                NAMES_DIRECTORY,
                HANG_REPORT,
                SHM_DIRECTORY,
                SHM_EAGER_LIMIT,
                SHM_PIECE,
                SHM_LANES,
                SHM_SINGLE_COPY,
                PMIX_LIBRARY);
    }
}
