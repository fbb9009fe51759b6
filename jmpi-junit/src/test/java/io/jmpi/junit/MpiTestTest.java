package io.jmpi.junit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** The limit is below the samples' deadline, so a failure that waited for the deadline does not pass. */
@Timeout(45)
class MpiTestTest {
    static List<TestExecutionResult> run(DiscoverySelector selector) {
        List<TestExecutionResult> results = new ArrayList<>();
        TestExecutionListener listener = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier identifier, TestExecutionResult result) {
                if (identifier.isTest()) {
                    results.add(result);
                }
            }
        };
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selector)
                                .filters(EngineFilter.includeEngines("junit-jupiter"))
                                .build(),
                        listener);
        return results;
    }

    private static Throwable failureOf(String name) {
        Method method = Stream.of(Samples.Failing.class.getDeclaredMethods())
                .filter(each -> each.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return run(selectMethod(Samples.Failing.class, method))
                .getFirst()
                .getThrowable()
                .orElseThrow();
    }

    @Test
    @Tag("process")
    void passingTestsRunOnEveryRank() {
        List<TestExecutionResult> results = run(selectClass(Samples.Passing.class));
        assertEquals(3, results.size());
        results.forEach(result -> result.getThrowable().ifPresent(failure -> fail(failure)));
        assertEquals(Set.of(0, 1, 2, 3), Samples.Passing.RANKS_SEEN);
    }

    @Test
    void assertionBeforeABarrierIsTheFailureOnThreads() {
        assertionBeforeABarrierIsTheFailure("assertionOnThreads");
    }

    @Test
    @Tag("process")
    void assertionBeforeABarrierIsTheFailureOnProcesses() {
        assertionBeforeABarrierIsTheFailure("assertionOnProcesses");
    }

    private static void assertionBeforeABarrierIsTheFailure(String sample) {
        AssertionFailedError failure = assertInstanceOf(AssertionFailedError.class, failureOf(sample));
        assertEquals("broken", failure.getActual().getValue());
        assertEquals("thrown on rank 1", failure.getSuppressed()[0].getMessage());
        assertTrue(Arrays.toString(failure.getStackTrace()).contains("failBeforeABarrier"));
    }

    @Test
    void checkedExceptionIsNotWrappedOnThreads() {
        checkedExceptionIsNotWrapped("checkedOnThreads");
    }

    @Test
    @Tag("process")
    void checkedExceptionIsNotWrappedOnProcesses() {
        checkedExceptionIsNotWrapped("checkedOnProcesses");
    }

    private static void checkedExceptionIsNotWrapped(String sample) {
        assertEquals(
                "no disk",
                assertInstanceOf(IOException.class, failureOf(sample)).getMessage());
    }

    @Test
    void failedAssumptionSkipsTheTestOnThreads() {
        failedAssumptionSkipsTheTest("assumptionOnThreads");
    }

    @Test
    @Tag("process")
    void failedAssumptionSkipsTheTestOnProcesses() {
        failedAssumptionSkipsTheTest("assumptionOnProcesses");
    }

    private static void failedAssumptionSkipsTheTest(String sample) {
        assertInstanceOf(TestAbortedException.class, failureOf(sample));
    }

    @Test
    void missedDeadlineShowsEveryRankOnThreads() {
        missedDeadlineShowsEveryRank("deadlockOnThreads");
    }

    @Test
    @Tag("process")
    void missedDeadlineShowsEveryRankOnProcesses() {
        missedDeadlineShowsEveryRank("deadlockOnProcesses");
    }

    @Test
    void aDeadlockFailsWithItsReportOnThreads() {
        assertReportsCycle("cycleOnThreads");
    }

    @Test
    @Tag("process")
    void aDeadlockFailsWithItsReportOnProcesses() {
        assertReportsCycle("cycleOnProcesses");
    }

    private static void assertReportsCycle(String sample) {
        String message = assertInstanceOf(MpiException.class, failureOf(sample)).getMessage();
        assertTrue(message.startsWith("deadlock") && message.contains("cycle: rank 0 -> rank 1 -> rank 0"), message);
    }

    @MpiTest(ranks = 3)
    void aMainMethodRunsOnTheTestsRanks(Comm world) {
        int[] sums = new int[2];
        Mpi.run(own -> sums[0] = own.allreduce(own.rank(), Op.SUM));
        try (MpiSession session = Mpi.init()) {
            sums[1] = session.world().allreduce(1, Op.SUM);
        }
        assertArrayEquals(new int[] {3, world.allreduce(1, Op.SUM)}, sums);
    }

    private static void missedDeadlineShowsEveryRank(String sample) {
        String message =
                assertInstanceOf(TimeoutException.class, failureOf(sample)).getMessage();
        String[] ranks = message.split("\nrank \\d is", -1);
        assertEquals(3, ranks.length, message);
        assertTrue(ranks[1].contains("waitForEachOther") && ranks[2].contains("waitForEachOther"), message);
        assertEquals(0, ProcessHandle.current().children().count());
    }

    @ParameterizedTest
    @CsvSource({
        "exit, rank 1 exited with code 3",
        "unserializableFailure, Unserializable: holds an object",
        "unserializableArgument, TestInfo is not serializable"
    })
    @Tag("process")
    void failuresOfForkedJobsNameTheirCause(String sample, String cause) {
        otherFailuresNameTheirCause(sample, cause);
    }

    @ParameterizedTest
    @CsvSource({"noRanks, ranks = 0", "settingWithoutValue, jmpi.name=value", "mistypedSetting, jmpi.shm.lanes"})
    void otherFailuresNameTheirCause(String sample, String cause) {
        Throwable failure = failureOf(sample);
        assertTrue(failure.getMessage().contains(cause), failure::toString);
    }
}
