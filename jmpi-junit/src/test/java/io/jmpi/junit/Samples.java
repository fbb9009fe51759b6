package io.jmpi.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Tests that {@link MpiTestTest} runs through JUnit. Many are meant to fail, so the build must not find them. */
final class Samples {
    private Samples() {}

    static class Passing {
        static final Set<Integer> RANKS_SEEN = ConcurrentHashMap.newKeySet();

        private int prepared = 10;

        @BeforeEach
        void prepare() {
            prepared++;
        }

        @MpiTest(ranks = 4)
        void threads(Comm world) {
            assertEquals(6, world.allreduce(world.rank(), Op.SUM));
            assertEquals(11, prepared);
            RANKS_SEEN.add(world.rank());
        }

        @MpiTest(ranks = 3, fork = true, settings = " jmpi.shm.lanes = 1")
        void processes(@TempDir Path folder, Comm world) throws IOException {
            assertEquals(10, prepared);
            assertEquals("1", System.getProperty("jmpi.shm.lanes"));
            assertTrue(getClass().desiredAssertionStatus());
            Files.createFile(folder.resolve("pid" + ProcessHandle.current().pid()));
            world.barrier();
            assertEquals(3, folder.toFile().list().length);
        }

        @Nested
        class Inner {
            @MpiTest(fork = true)
            void processes(Comm world) {
                assertEquals(20, world.allreduce(prepared, Op.SUM));
            }
        }
    }

    static class Failing {
        private static void failBeforeABarrier(Comm world) {
            assertEquals("fine", world.rank() == 1 ? "broken" : "fine");
            world.barrier();
        }

        @MpiTest(ranks = 3)
        void assertionOnThreads(Comm world) {
            failBeforeABarrier(world);
        }

        @MpiTest(ranks = 3, fork = true)
        void assertionOnProcesses(Comm world) {
            failBeforeABarrier(world);
        }

        @MpiTest
        void checkedOnThreads() throws IOException {
            throw new IOException("no disk");
        }

        @MpiTest(fork = true)
        void checkedOnProcesses() throws IOException {
            throw new IOException("no disk");
        }

        private static void waitForEachOther(Comm world) {
            // With a time limit, since a plain deadlock would end the job before its deadline.
            var _ = world.irecv(Buf.of(new int[1]), 1 - world.rank(), 0).await(Duration.ofDays(1));
        }

        @MpiTest(timeoutSeconds = 1)
        void deadlockOnThreads(Comm world) {
            waitForEachOther(world);
        }

        @MpiTest(fork = true, timeoutSeconds = 6)
        void deadlockOnProcesses(Comm world) {
            waitForEachOther(world);
        }

        @MpiTest
        void cycleOnThreads(Comm world) {
            world.recv(new int[1], 1 - world.rank(), 0);
        }

        @MpiTest(fork = true)
        void cycleOnProcesses(Comm world) {
            cycleOnThreads(world);
        }

        @MpiTest
        void assumptionOnThreads() {
            Assumptions.abort("not here");
        }

        @MpiTest(fork = true)
        void assumptionOnProcesses() {
            Assumptions.abort("not here");
        }

        @MpiTest(fork = true)
        void exit(Comm world) {
            if (world.rank() == 1) {
                Runtime.getRuntime().halt(3);
            }
            world.barrier();
        }

        @MpiTest(ranks = 1, fork = true)
        void unserializableFailure() {
            throw new Unserializable();
        }

        @MpiTest(fork = true)
        void unserializableArgument(TestInfo info) {
            fail("ran with " + info);
        }

        @MpiTest(ranks = 0)
        void noRanks() {
            fail("ran");
        }

        @MpiTest(settings = "jmpi.shm.lanes")
        void settingWithoutValue() {
            fail("ran");
        }

        @MpiTest(settings = "jmpi.shm.lane=1")
        void mistypedSetting() {
            fail("ran");
        }
    }

    @SuppressWarnings("serial")
    static final class Unserializable extends RuntimeException {
        final Object part = new Object();

        Unserializable() {
            super("holds an object");
        }
    }
}
