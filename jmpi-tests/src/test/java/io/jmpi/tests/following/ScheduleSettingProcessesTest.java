package io.jmpi.tests.following;

import static io.jmpi.tests.following.Samples.BARE;
import static io.jmpi.tests.following.Samples.CHAIN;
import static io.jmpi.tests.following.ScheduleSettingTest.SETTING;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Schedule files in a job of processes. */
@Timeout(60)
@Tag("process")
class ScheduleSettingProcessesTest {
    @TempDir
    Path folder;

    @Test
    void processesWithDifferentCopiesFailAtTheStart() throws IOException {
        Files.writeString(folder.resolve("0.json"), CHAIN);
        Files.writeString(folder.resolve("1.json"), CHAIN);
        Files.writeString(folder.resolve("2.json"), BARE);
        Outcome outcome = Job.of(OwnCopy.class, 3).args(folder).run().assertFailure();
        assertTrue(outcome.stderr().contains("the files are not the same on all ranks"), outcome.toString());
    }

    static final class OwnCopy {
        private OwnCopy() {}

        public static void main(String[] args) {
            System.setProperty(SETTING, args[0] + "/" + System.getenv("PMI_RANK") + ".json");
            Mpi.run(Comm::barrier);
        }
    }
}
