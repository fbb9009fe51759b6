package io.jmpi.core.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings by which a process that has no launcher finds its job. They are read before any profile. */
public final class JoinSettings {
    public static final Setting<String> RENDEZVOUS = Setting.text(
            "jmpi.rendezvous",
            "",
            "host:port",
            "With no launcher: where rank 0 listens for the others. If absent, MASTER_ADDR and MASTER_PORT.");

    public static final Setting<String> RANK = Setting.text(
            "jmpi.rank",
            "",
            "a number from 0",
            "With no launcher: this process's rank. If absent, JOB_COMPLETION_INDEX, and then RANK.");

    public static final Setting<String> SIZE = Setting.text(
            "jmpi.size", "", "a number from 1", "With no launcher: the number of ranks. If absent, WORLD_SIZE.");

    public static final Setting<String> KEY = Setting.text(
            "jmpi.key", "", "any text", "With no launcher: a secret that all ranks have. It is never sent.");

    public static final Setting<String> KEY_FILE =
            Setting.text("jmpi.key-file", "", "a file", "The same secret, from a file.");

    public static final List<Setting<?>> ALL = List.of(RENDEZVOUS, RANK, SIZE, KEY, KEY_FILE);

    private static final int LONGEST_KEY_FILE = 16 << 10;

    /** UTF-8's byte order mark, with a character for each byte. */
    private static final String BOM = "\u00ef\u00bb\u00bf";

    private JoinSettings() {}

    /** The user's secret, or null if none is given. Call it once: the file may be a pipe. */
    public static byte @Nullable [] key(Settings settings) {
        String text = settings.given(KEY);
        String file = settings.given(KEY_FILE);
        if (text != null && file != null) {
            throw new MpiException(ErrorClass.ARG, "jmpi.key and jmpi.key-file are both set. Remove one.");
        }
        return file != null ? read(file) : text == null ? null : text.getBytes(UTF_8);
    }

    /** The file may hold any bytes. What an editor puts around a line does not count. */
    private static byte[] read(String file) {
        String problem;
        try (InputStream in = new FileInputStream(file)) {
            String bytes = new String(in.readNBytes(LONGEST_KEY_FILE + 1), ISO_8859_1);
            String key =
                    bytes.substring(bytes.startsWith(BOM) ? BOM.length() : 0).strip();
            if (!key.isEmpty() && bytes.length() <= LONGEST_KEY_FILE) {
                return key.getBytes(ISO_8859_1);
            }
            problem = file + (key.isEmpty() ? " is empty" : " is longer than " + (LONGEST_KEY_FILE >> 10) + " KiB");
        } catch (IOException e) {
            problem = "cannot read " + e.getMessage();
        }
        throw new MpiException(ErrorClass.ARG, "jmpi.key-file (JMPI_KEY_FILE): " + problem);
    }
}
