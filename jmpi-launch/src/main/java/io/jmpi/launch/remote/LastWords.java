package io.jmpi.launch.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Keeps the end of what ssh, srun or an agent writes to standard error, for the message if it fails. */
final class LastWords {
    private static final int MAX_CHARS = 2000;

    private final StringBuilder text = new StringBuilder();
    private final CountDownLatch ended = new CountDownLatch(1);

    static LastWords of(InputStream source) {
        LastWords words = new LastWords();
        Background.start("jmpiexec-agent-errors", () -> words.readAll(source));
        return words;
    }

    void add(String more) {
        synchronized (text) {
            text.append(more).delete(0, Math.max(0, text.length() - MAX_CHARS));
        }
    }

    void end() {
        ended.countDown();
    }

    boolean hasEnded() {
        return ended.getCount() == 0;
    }

    /** Says what has happened, and then the words as one line. */
    String after(String event) {
        String words = await();
        return words.isEmpty() ? event : event + ": " + words;
    }

    /** The wait is short, since a shared ssh connection keeps the stream open. */
    private String await() {
        try {
            ended.await(500, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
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
                add(new String(chars, 0, count));
            }
        } catch (IOException e) {
            // The process has been ended.
        }
        end();
    }
}
