package io.jmpi.launch.remote;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * How to get a plain {@code sh} on a host, and what makes that start an agent.
 *
 * @param name what carries it, for messages
 * @param unset variables that the command must not inherit
 * @param header the lines about the launcher that {@code start-agent.sh} reads
 */
record Shell(String name, List<String> command, List<String> unset, String header) {
    static final String READY = "jmpi-shell-ready";

    /** In a session of its own, ssh does not die of the Ctrl-C that it must carry. */
    private static final String SETSID = "/usr/bin/setsid";

    /** Whether the process is the shell itself, and not something that leads to it. */
    boolean isLocal() {
        return command.size() == 1;
    }

    Process start() throws IOException {
        List<String> words = new ArrayList<>(new File(SETSID).canExecute() ? List.of(SETSID) : List.of());
        words.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(words);
        unset.forEach(builder.environment()::remove);
        return builder.start();
    }

    static String script() throws IOException {
        try (InputStream in = Objects.requireNonNull(Shell.class.getResourceAsStream("start-agent.sh"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Only once the shell is {@link #READY}, since it may read ahead until then. */
    void sendAgent(Link link) throws IOException {
        byte[] bytes = jar();
        link.sendRaw((header + bytes.length + "\n").getBytes(StandardCharsets.UTF_8));
        link.sendRaw(bytes);
    }

    private static byte[] jar() throws IOException {
        try {
            return Files.readAllBytes(Path.of(Shell.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
