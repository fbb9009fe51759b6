package io.jmpi.core.bootstrap;

import static io.jmpi.core.bootstrap.PmiConnection.field;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Spawn;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rank can ask of jmpiexec beyond PMI: to survive deaths, and to start more ranks. A world is the ranks that were
 * started together. Any thread may call, until {@link Bootstrap#finish}.
 */
public final class JobControl {
    /** In a spawned rank, the port at which its parent waits. */
    public static final String PARENT_VARIABLE = Settings.LAUNCHER_PREFIX + "PARENT";

    private static final int PIECE_DIGITS = 4000;
    private static final int LONGEST_CAUSE = 500;

    /** Told of each death once, on the thread {@code jmpi-deaths}. */
    public interface Deaths {
        void onDeath(String jobId, int rank);
    }

    private final PmiConnection connection;
    private final SocketAddress socket;
    private final int id;
    private final String jobId;
    private volatile @Nullable DeathListener deaths;

    JobControl(PmiConnection connection, SocketAddress socket, int id, String jobId) {
        this.connection = connection;
        this.socket = socket;
        this.id = id;
        this.jobId = jobId;
    }

    /** This world's id. That of a spawned world is the first world's, a full stop and a number. */
    public String jobId() {
        return jobId;
    }

    /** Whether one jmpiexec has started both worlds. An empty id is that of no launcher. */
    public static boolean shareLauncher(String jobId, String otherJobId) {
        return !jobId.isEmpty() && firstWorldOf(jobId).equals(firstWorldOf(otherJobId));
    }

    private static String firstWorldOf(String jobId) {
        int stop = jobId.indexOf('.');
        return stop < 0 ? jobId : jobId.substring(0, stop);
    }

    /** Has the launcher go on when a rank dies. To be called before the first fence. */
    public void survive() {
        tell("jmpi_survive");
    }

    /** Reports every death among the launcher's worlds since this one started, earlier ones first. Call it once. */
    public void listen(Deaths listener) {
        try {
            DeathListener started = new DeathListener(socket, id, listener);
            deaths = started;
            started.start();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.PROC_ABORTED, "cannot ask the launcher for news of deaths: " + e, e);
        }
    }

    /** Says that a rank cannot be reached. The launcher ends it, or this one, and then announces that death. */
    public void accuse(String jobId, int rank, String cause) {
        String shown =
                cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE)).replace('\0', ' ');
        tell("jmpi_accuse hex=" + Words.encode(List.of(jobId, Integer.toString(rank), shown)));
    }

    /**
     * Has a world started, and returns its id without waiting for it.
     *
     * @param port what {@link #parentPort} returns in the new ranks
     * @param classPath theirs, if the launcher does not know this rank's
     * @param settings by property name. An empty value keeps the new ranks from inheriting one
     */
    public String spawn(List<Spawn> programs, String port, String classPath, Map<String, String> settings) {
        return call(ErrorClass.SPAWN, "spawn", new SpawnRequest(programs, port, classPath, settings).toWords())
                .getFirst();
    }

    /** Null unless that world has failed before it was {@link #ready}. */
    public @Nullable String whySpawnFailed(String jobId) {
        List<String> cause = call(ErrorClass.SPAWN, "spawned", List.of(jobId));
        return cause.isEmpty() ? null : cause.getFirst();
    }

    /** Null unless this rank was spawned. */
    public @Nullable String parentPort() {
        return firstWorldOf(jobId).equals(jobId) ? null : System.getenv(PARENT_VARIABLE);
    }

    /** Says that this spawned world has met its parent. From now on its failure is the whole job's. */
    public void ready() {
        call(ErrorClass.SPAWN, "ready", List.of());
    }

    /** Synchronized, since the launcher joins the pieces of a rank's call. */
    synchronized List<String> call(ErrorClass errorClass, String verb, List<String> arguments) {
        try {
            String digits = Words.encode(arguments);
            if (digits.length() > Words.MOST_DIGITS) {
                throw new IllegalArgumentException("the request is longer than " + Words.MOST_DIGITS / 2 + " bytes");
            }
            int start = 0;
            for (; digits.length() - start > PIECE_DIGITS; start += PIECE_DIGITS) {
                connection.send("jmpi_piece hex=" + digits.substring(start, start + PIECE_DIGITS));
            }
            String reply =
                    connection.request("jmpi_call verb=" + verb + " hex=" + digits.substring(start), "jmpi_reply");
            List<String> words = Words.decode(field(reply, "hex"));
            if (field(reply, "refused").equals("true")) {
                throw new MpiException(errorClass, words.getFirst());
            }
            return words;
        } catch (IOException | IllegalArgumentException e) {
            throw new MpiException(errorClass, "cannot " + verb + ": " + e.getMessage(), e);
        }
    }

    void close() throws IOException {
        DeathListener listening = deaths;
        if (listening != null) {
            listening.close();
        }
    }

    private void tell(String command) {
        try {
            connection.send(command);
        } catch (IOException _) {
            // The launcher is gone, and its ranks are being ended.
        }
    }
}
