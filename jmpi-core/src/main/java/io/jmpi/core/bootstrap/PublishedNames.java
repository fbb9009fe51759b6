package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A rank's access to the names under which ports are published. Failures are {@link MpiException}s of the class NAME. */
public final class PublishedNames implements AutoCloseable {
    private static final int LONGEST_NAME = 1024;

    /** Its hex digits must fit a reply of the launcher's. */
    private static final int LONGEST_PORT = 16 * 1024;

    private final NameStore store;
    private final Map<String, String> published = new HashMap<>();

    private PublishedNames(NameStore store) {
        this.store = store;
    }

    /** Touches no file yet. The session's id is the same on all ranks of a job. */
    public static PublishedNames of(Bootstrap bootstrap, Settings settings, long sessionId) {
        File folder = new File(settings.get(CoreSettings.NAMES_DIRECTORY)).getAbsoluteFile();
        JobControl launcher = bootstrap.control();
        return new PublishedNames(
                launcher == null
                        ? new NameFiles(folder.toPath(), Long.toHexString(sessionId))
                        : new LauncherNames(launcher, folder.getPath()));
    }

    /** Throws if this job has the name already. Another job may have it too. */
    public synchronized void publish(String name, String port) {
        store.add(checked("name", name, LONGEST_NAME), checked("port", port, LONGEST_PORT));
        published.put(name, port);
    }

    /** Throws unless a rank of this job has published the name. */
    public synchronized void unpublish(String name) {
        published.remove(name);
        if (!store.remove(checked("name", name, LONGEST_NAME), null)) {
            throw new MpiException(ErrorClass.NAME, "this job has not published the name \"" + name + "\"");
        }
    }

    /** This job's port of that name, or else another job's. Throws if several other jobs have one. */
    public Optional<String> lookup(String name) {
        return Optional.ofNullable(store.find(checked("name", name, LONGEST_NAME)));
    }

    /** Withdraws what this rank has published. To be called before {@link Bootstrap#finish}. */
    @Override
    public synchronized void close() {
        for (Map.Entry<String, String> entry : published.entrySet()) {
            try {
                store.remove(entry.getKey(), entry.getValue());
            } catch (MpiException _) {
                // It counts for nothing once its process has ended.
            }
        }
        published.clear();
    }

    private static String checked(String what, String text, int mostBytes) {
        if (text.isEmpty() || text.indexOf('\0') >= 0 || text.getBytes(UTF_8).length > mostBytes) {
            throw new MpiException(ErrorClass.NAME, "a " + what + " has 1 to " + mostBytes + " bytes, and no NUL");
        }
        return text;
    }
}
