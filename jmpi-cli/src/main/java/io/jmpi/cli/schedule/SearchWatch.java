package io.jmpi.cli.schedule;

import io.jmpi.tune.search.Search;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows a search's progress. On SIGINT or SIGTERM it cancels the search, and holds the JVM until it is closed. */
final class SearchWatch implements AutoCloseable {
    private static final Duration AFTER_GAIN = Duration.ofMillis(250);
    private static final Duration WITHOUT_GAIN = Duration.ofSeconds(5);
    private static final int LONGEST_HOLD_SECONDS = 60;

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean cancelled;
    private volatile boolean hasSchedule;
    private int shownSteps;
    private Duration shownAt = Duration.ZERO;

    SearchWatch() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::cancelAndHold, "jmpi-schedule-stop"));
    }

    boolean cancelled() {
        return cancelled;
    }

    void show(Search.Progress progress) {
        Duration pause = progress.steps() < shownSteps ? AFTER_GAIN : WITHOUT_GAIN;
        if (!hasSchedule || progress.elapsed().minus(shownAt).compareTo(pause) >= 0) {
            hasSchedule = true;
            shownSteps = progress.steps();
            shownAt = progress.elapsed();
            System.err.printf(
                    Locale.ROOT,
                    "%6.1f s  iteration %d  best: %d steps%n",
                    shownAt.toMillis() / 1000.0,
                    progress.iterations(),
                    shownSteps);
        }
    }

    private void cancelAndHold() {
        cancelled = true;
        try {
            if (hasSchedule && !closed.await(LONGEST_HOLD_SECONDS, TimeUnit.SECONDS)) {
                System.err.println("jmpi schedule: the search did not stop, so its schedule is not written");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
