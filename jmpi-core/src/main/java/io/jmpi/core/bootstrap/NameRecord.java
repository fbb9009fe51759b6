package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of a published name's file.
 *
 * @param host where the process id holds: containers may share a folder, but not their ids
 * @param started tells the process from a later one with its id
 */
record NameRecord(String name, String port, String host, long pid, long started) {
    static NameRecord ofThisProcess(String name, String port) {
        return new NameRecord(name, port, thisHost(), ProcessHandle.current().pid(), LinuxProcess.SELF.startTime());
    }

    /** Null for text of another format. */
    static @Nullable NameRecord parse(String text) {
        Map<String, String> fields = new HashMap<>();
        try {
            for (String line : text.split("\n", -1)) {
                int equals = line.indexOf(" = ");
                if (equals > 0) {
                    fields.put(line.substring(0, equals), URLDecoder.decode(line.substring(equals + 3), UTF_8));
                }
            }
            return "1".equals(fields.get("format"))
                    ? new NameRecord(
                            fields.getOrDefault("name", ""),
                            fields.getOrDefault("port", ""),
                            fields.getOrDefault("host", ""),
                            Long.parseLong(fields.getOrDefault("pid", "")),
                            Long.parseLong(fields.getOrDefault("started", "")))
                    : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    String text() {
        return "format = 1\nname = " + URLEncoder.encode(name, UTF_8) + "\nport = " + URLEncoder.encode(port, UTF_8)
                + "\nhost = " + URLEncoder.encode(host, UTF_8) + "\npid = " + pid + "\nstarted = " + started + "\n";
    }

    /** Whether its process ran on this host, and has ended. */
    boolean isStale() {
        return host.equals(thisHost())
                && (ProcessHandle.of(pid).isEmpty() || new LinuxProcess(Long.toString(pid)).startTime() != started);
    }

    private static String thisHost() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + " "
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException _) {
            return "localhost";
        }
    }
}
