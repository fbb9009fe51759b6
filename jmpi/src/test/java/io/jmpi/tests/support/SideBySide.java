package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertAll;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/** Runs cases that mostly sleep at the same time, and reports all that fail. */
public final class SideBySide {
    private static final long DEADLINE_SECONDS = 150;

    private SideBySide() {}

    public static void run(Executable... cases) {
        run(cases.length, Stream.of(cases));
    }

    public static void run(int atOnce, Stream<Executable> cases) {
        ExecutorService threads = Executors.newFixedThreadPool(
                atOnce, Thread.ofPlatform().daemon().factory());
        try {
            List<Future<Boolean>> started = cases.map(each -> threads.submit(() -> assertAll(each), true))
                    .toList();
            assertAll(started.stream().map(each -> () -> await(each)));
        } finally {
            threads.shutdownNow();
        }
    }

    private static void await(Future<Boolean> each) throws Throwable {
        try {
            each.get(DEADLINE_SECONDS, TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw e.getCause();
        }
    }
}
