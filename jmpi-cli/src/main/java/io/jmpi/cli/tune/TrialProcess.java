package io.jmpi.cli.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.tune.session.Outcome;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Runs one process of a trial against the clock, and sees to it that none outlives its trial. */
final class TrialProcess {
    /** Time for jmpiexec to end its ranks, also on other hosts. */
    private static final Duration GRACE = Duration.ofSeconds(15);

    private static final long POLL_NANOS = 10_000_000;
    private static final int TAIL_BYTES = 2000;
    private static final String RUNNING = "running";

    private TrialProcess() {}

    static Outcome run(List<String> words, Map<String, String> variables, Path stdout, Path stderr, double limitSeconds)
            throws IOException, InterruptedException {
        return run(words, variables, Path.of("/dev/null"), stdout, stderr, limitSeconds);
    }

    /** While it runs, a file beside {@code stdout} names the process for {@link #endOrphan}. */
    static Outcome run(
            List<String> words,
            Map<String, String> variables,
            Path stdin,
            Path stdout,
            Path stderr,
            double limitSeconds)
            throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectInput(stdin.toFile())
                .redirectOutput(stdout.toFile())
                .redirectError(stderr.toFile());
        builder.environment().putAll(variables);
        Path running = stdout.resolveSibling(RUNNING);
        long start = System.nanoTime();
        Process process = builder.start();
        Thread onSignal = new Thread(() -> end(process.toHandle()), "jmpi-tune-stop");
        boolean exited;
        double seconds;
        try {
            holdIfStopping(() -> Runtime.getRuntime().addShutdownHook(onSignal), process);
            Files.writeString(running, identity(process.toHandle()));
            exited = process.waitFor((long) (limitSeconds * 1e9), TimeUnit.NANOSECONDS);
            seconds = (System.nanoTime() - start) / 1e9;
            if (exited && process.exitValue() > 128) {
                Thread.sleep(200); // Ctrl-C may reach the trial before it reaches this process
            }
        } finally {
            end(process.toHandle());
            Files.deleteIfExists(running);
            holdIfStopping(() -> Runtime.getRuntime().removeShutdownHook(onSignal), process);
        }
        if (!exited) {
            return Outcome.cutShort(seconds);
        } else if (process.exitValue() == 0) {
            return Outcome.finished(seconds);
        }
        return Outcome.crashed(
                seconds, ("exit code " + process.exitValue() + "\n" + tail(stdout) + tail(stderr)).strip());
    }

    /** A trial that a signal to the search has ended says nothing of its configuration, and must not be recorded. */
    private static void holdIfStopping(Runnable changeOfHooks, Process process) throws InterruptedException {
        try {
            changeOfHooks.run();
        } catch (IllegalStateException stopping) {
            end(process.toHandle());
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    /** Ends the trial that a killed search left running in this folder, which would slow the next ones. */
    static void endOrphan(Path folder) throws IOException {
        Path running = folder.resolve(RUNNING);
        if (Files.isRegularFile(running)) {
            String identity = Files.readString(running);
            String pid = identity.split(" ", -1)[0];
            if (pid.matches("\\d{1,9}")) {
                ProcessHandle.of(Long.parseLong(pid))
                        .filter(process -> identity(process).equals(identity))
                        .ifPresent(TrialProcess::end);
            }
            Files.delete(running);
        }
    }

    /** An id alone may have gone to another process since. */
    private static String identity(ProcessHandle process) {
        return process.pid() + " "
                + process.info().startInstant().map(String::valueOf).orElse("ended");
    }

    private static void end(ProcessHandle process) {
        if (!process.isAlive()) {
            return;
        }
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroy();
        // An orphan that nobody reaps counts as alive, but has no command.
        long deadline = System.nanoTime() + GRACE.toNanos();
        while (process.isAlive() && process.info().command().isPresent() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        process.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private static String tail(Path output) throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(output.toFile(), "r")) {
            byte[] bytes = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
            file.seek(file.length() - bytes.length);
            file.readFully(bytes);
            String text = new String(bytes, UTF_8).stripTrailing();
            return text.isEmpty() ? "" : (file.length() > bytes.length ? "..." : "") + text + "\n";
        }
    }
}
