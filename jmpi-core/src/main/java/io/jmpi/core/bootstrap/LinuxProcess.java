package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What {@code /proc} shows of a process. All is empty for one that is gone or another user's, and without Linux. */
record LinuxProcess(String id) {
    static final LinuxProcess SELF = new LinuxProcess("self");

    // Fields of stat, counted from the one after the name.
    private static final int PARENT = 1;
    private static final int START_TIME = 19;

    static List<LinuxProcess> all() {
        List<LinuxProcess> all = new ArrayList<>();
        String[] names = new File("/proc").list();
        for (String name : names == null ? new String[0] : names) {
            if (Character.isDigit(name.charAt(0))) {
                all.add(new LinuxProcess(name));
            }
        }
        return all;
    }

    /** Its id is 0 if there is none. */
    LinuxProcess parent() {
        return new LinuxProcess(stat(PARENT));
    }

    /** In clock ticks since the host booted. */
    long startTime() {
        return Long.parseLong(stat(START_TIME));
    }

    /** The first 15 bytes of its program's name. */
    String name() {
        return read("comm").strip();
    }

    List<String> command() {
        return List.of(read("cmdline").split("\0", -1));
    }

    /** The variables with which it started. */
    Map<String, String> environment() {
        Map<String, String> variables = new HashMap<>();
        for (String entry : read("environ").split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return variables;
    }

    /** What it has mapped, a line for each range. */
    String maps() {
        return read("maps");
    }

    /** What a descriptor leads to, such as a path or {@code socket:[12]}. */
    String descriptor(String number) {
        try {
            return Files.readSymbolicLink(file("fd/" + number).toPath()).toString();
        } catch (IOException _) {
            return "";
        }
    }

    File file(String name) {
        return new File("/proc/" + id, name);
    }

    private String stat(int field) {
        String text = read("stat");
        String[] fields = text.substring(text.lastIndexOf(')') + 1).strip().split(" ", -1);
        return field < fields.length ? fields[field] : "0";
    }

    private String read(String name) {
        try (InputStream in = new FileInputStream(file(name))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException _) {
            return "";
        }
    }
}
