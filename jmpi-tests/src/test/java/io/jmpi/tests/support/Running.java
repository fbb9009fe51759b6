package io.jmpi.tests.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A started command. Output goes to files, so that neither a full pipe nor a stray child can block the test. */
public final class Running implements AutoCloseable {
    private final Path stdin = Files.createTempFile("jmpitest", ".in");
    private final Path stdout = Files.createTempFile("jmpitest", ".out");
    private final Path stderr = Files.createTempFile("jmpitest", ".err");
    private final List<String> command;
    private final Process process;
    private final Duration timeout;
    private final long startNanos = System.nanoTime();

    Running(ProcessBuilder builder, String input, Duration timeout) throws IOException {
        Files.writeString(stdin, input);
        this.command = List.copyOf(builder.command());
        this.timeout = timeout;
        this.process = builder.redirectInput(stdin.toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile())
                .start();
    }

    public ProcessHandle process() {
        return process.toHandle();
    }

    /** Waits until the standard output contains the text, and returns the output so far. */
    public String awaitOutput(String text) {
        while (true) {
            boolean over = endsWithin(TimeUnit.MILLISECONDS.toNanos(10)) || remainingNanos() <= 0;
            String output = read(stdout);
            if (output.contains(text)) {
                return output;
            }
            if (over) {
                throw failure("never printed \"" + text + "\"");
            }
        }
    }

    /** Waits for the end. Missing the deadline fails the test. */
    public Outcome await() {
        if (!endsWithin(remainingNanos())) {
            throw failure("still ran after " + timeout.toSeconds() + " s");
        }
        return outcome();
    }

    /** Kills whatever is left of the process tree. */
    @Override
    public void close() {
        kill();
        try {
            for (Path file : List.of(stdin, stdout, stderr)) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void kill() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }

    private AssertionError failure(String what) {
        kill();
        return new AssertionError("the command " + what + ": " + outcome());
    }

    private Outcome outcome() {
        return new Outcome(command, process.exitValue(), read(stdout), read(stderr));
    }

    private long remainingNanos() {
        return timeout.toNanos() - (System.nanoTime() - startNanos);
    }

    private boolean endsWithin(long nanos) {
        try {
            return process.waitFor(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw failure("was interrupted");
        }
    }

    private static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
