package io.jmpi.bench.compare;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs commands one at a time, with a private temporary folder. Neither outlives it, even on Ctrl-C. */
final class Children implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(2);
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final int SHOWN_CHARS = 1200;

    /** The JVM is shutting down. Unchecked, so that nothing takes it for the failure of one command. */
    static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Path folder = Files.createTempDirectory("jmpi-compare");
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private @Nullable Process current; // guarded by this

    Children() throws IOException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
    }

    Path folder() {
        return folder;
    }

    /** Returns the standard output of a command that succeeds. */
    String run(List<String> command, Map<String, String> variables) throws IOException {
        Path output = folder.resolve("stdout");
        Path errors = folder.resolve("stderr");
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        Loopback.pin(builder.environment());
        builder.environment().put("TMPDIR", folder.toString());
        builder.environment().putAll(variables);
        Process process = start(builder);
        try {
            if (!process.waitFor(LIMIT)) {
                throw new IOException("it still ran after " + LIMIT.toSeconds() + " s");
            }
            // Ctrl-C reaches the child too, which may end before the shutdown hook starts.
            if (stopping.await(process.exitValue() == 0 ? 0 : 300, TimeUnit.MILLISECONDS)) {
                throw new Stopped();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Stopped();
        } finally {
            endCurrent();
        }
        if (process.exitValue() != 0) {
            String said = (read(errors) + read(output)).strip();
            throw new IOException("exit code " + process.exitValue() + (said.isEmpty() ? "" : "\n")
                    + said.substring(0, Math.min(said.length(), SHOWN_CHARS)));
        }
        return read(output);
    }

    private static String read(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    private synchronized Process start(ProcessBuilder builder) throws IOException {
        if (stopping.getCount() == 0) {
            throw new Stopped();
        }
        current = builder.start();
        return current;
    }

    /** Asks first, so that a launcher can remove its shared memory. */
    private synchronized void endCurrent() {
        Process process = current;
        current = null;
        if (process == null || !process.isAlive()) {
            return;
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroy();
        try {
            process.waitFor(GRACE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        descendants.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    /** Holds the JVM back until the owner has finished the file that it may be writing, and has closed this. */
    private void stop() {
        stopping.countDown();
        endCurrent();
        try {
            if (!closed.await(GRACE.toSeconds(), TimeUnit.SECONDS)) {
                System.err.println("jmpi bench compare: could not remove " + folder);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } finally {
            closed.countDown();
        }
    }
}
