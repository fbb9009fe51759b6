package io.jmpi.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;

/** What a rank that is a thread notices of a peer that has finished. */
class SurvivorOnThreadsTest {
    @MpiTest(timeoutSeconds = 20)
    void pollingACollectiveThatARankHasSkippedIsAnError(Comm world) {
        if (world.rank() == 0) {
            Request barrier = world.nonblocking().barrier();
            MpiException error = assertThrows(MpiException.class, () -> poll(barrier));
            assertEquals(ErrorClass.PROC_ABORTED, error.errorClass());
        }
    }

    static void poll(Request request) {
        while (!request.test()) {
            Thread.onSpinWait();
        }
    }
}
