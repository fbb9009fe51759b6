package io.jmpi.core.runtime;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.observe.CallSite;
import io.jmpi.spi.Failure;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Ends the job for a launched rank's exception, so that its first cause gets printed and no other stack hides it. A rank
 * that fails only because a peer did is a bystander. That peer may have closed its session while its own exception is
 * still on the way up, so a bystander first gives the launcher time to end the job.
 */
final class FailureReport {
    /** Time for a failed peer to reach the launcher at all. */
    private static final Duration HEAD_START = Duration.ofMillis(500);

    private static final Duration PATIENCE_WITHOUT_ANSWERS = Duration.ofSeconds(2);

    /** A peer that has finished may go on for hours. */
    private static final Duration PATIENCE_FOR_AN_ANSWER = Duration.ofSeconds(10);

    private static final int LONGEST_CHAIN = 32;

    /** Marks a thread whose failure has been dealt with: all that is worth printing has been printed. */
    private static final Thread.UncaughtExceptionHandler REPORTED = (_, _) -> {};

    private FailureReport() {}

    /** Whether {@link #endJob} has returned on this thread, to spare the shutdown hooks. */
    static boolean hasSparedHooks() {
        return REPORTED.equals(Thread.currentThread().getUncaughtExceptionHandler());
    }

    /**
     * Prints in one write, so that ranks that fail together do not mix their stacks. It returns only in a JVM that is
     * shutting down: a halt would cut its hooks short, and one of them may be waiting for this thread to end.
     */
    static void endJob(Bootstrap bootstrap, Throwable failure) {
        try {
            List<MpiException> causes = mpiCauses(failure);
            boolean showsStack =
                    causes.stream().noneMatch(cause -> Failure.of(cause).blamesPeer()) || awaitAllClear(bootstrap);
            if (!causes.isEmpty() && isShuttingDown()) {
                // A shutdown hook has closed the session under this thread. Let the exit under way finish first.
                sleep(PATIENCE_WITHOUT_ANSWERS);
                return;
            }
            StringWriter text = new StringWriter().append("jmpi: rank " + bootstrap.rank() + " failed: ");
            if (showsStack) {
                failure.printStackTrace(new PrintWriter(text));
            } else {
                text.append(failure.toString()).append(placeOf(failure)).append(System.lineSeparator());
            }
            System.err.print(text);
        } finally {
            if (isShuttingDown()) {
                Thread.currentThread().setUncaughtExceptionHandler(REPORTED);
            } else {
                Session.halt(bootstrap, 1);
            }
        }
    }

    /** The program's own line, since this may be the only error that is printed. */
    private static String placeOf(Throwable failure) {
        return Stream.of(failure.getStackTrace())
                .filter(frame -> CallSite.isProgram(frame.getClassName()))
                .findFirst()
                .map(frame -> ", in " + frame)
                .orElse("");
    }

    private static List<MpiException> mpiCauses(Throwable failure) {
        List<MpiException> causes = new ArrayList<>();
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < LONGEST_CHAIN; depth++, cause = cause.getCause()) {
            if (cause instanceof MpiException e) {
                causes.add(e);
            }
        }
        return causes;
    }

    /** Whether the launcher has said that no other rank has a failure to report. */
    private static boolean awaitAllClear(Bootstrap bootstrap) {
        if (bootstrap.statusLine() == null) {
            sleep(PATIENCE_WITHOUT_ANSWERS);
            return false;
        }
        sleep(HEAD_START);
        CountDownLatch answered = new CountDownLatch(1);
        Thread.ofPlatform().daemon().name("jmpi-bystander").start(() -> {
            try {
                bootstrap.awaitTurnToFail();
            } finally {
                answered.countDown();
            }
        });
        try {
            return answered.await(PATIENCE_FOR_AN_ANSWER.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            return false;
        }
    }

    private static boolean isShuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException _) {
            return true;
        }
    }

    /** Drops interrupts, since the process is about to end. */
    private static void sleep(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        for (long left = time.toNanos(); left > 0; left = end - System.nanoTime()) {
            Thread.interrupted();
            LockSupport.parkNanos(left);
        }
    }
}
