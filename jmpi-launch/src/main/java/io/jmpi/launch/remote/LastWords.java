package io.jmpi.launch.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.stream.Collectors;

/** Keeps the end of what ssh, srun or an agent writes to standard error, for the message if it fails. */
final class LastWords {
    private static final int MAX_CHARS = 2000;

    private final StringBuilder text = new StringBuilder();
    private final Thread reader;

    LastWords(InputStream source) {
        reader = Thread.ofPlatform().daemon().name("jmpiexec-agent-errors").start(() -> readAll(source));
    }

    /** As one line. The wait is short, since a shared ssh connection keeps the stream open. */
    String await() throws InterruptedException {
        reader.join(Duration.ofMillis(500));
        synchronized (text) {
            return text.toString()
                    .lines()
                    .map(String::strip)
                    .filter(line -> !line.isEmpty())
                    .collect(Collectors.joining(" / "));
        }
    }

    private void readAll(InputStream source) {
        char[] chars = new char[MAX_CHARS];
        try (Reader in = new InputStreamReader(source, StandardCharsets.UTF_8)) {
            for (int count = in.read(chars); count >= 0; count = in.read(chars)) {
                synchronized (text) {
                    text.append(chars, 0, count).delete(0, Math.max(0, text.length() - MAX_CHARS));
                }
            }
        } catch (IOException e) {
            // The process has been ended.
        }
    }
}
