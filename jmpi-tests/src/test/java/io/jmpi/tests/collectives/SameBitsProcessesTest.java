package io.jmpi.tests.collectives;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The checks of {@link SameBitsTest} on JVMs that compile in different ways. */
@Timeout(120)
@Tag("process")
class SameBitsProcessesTest {
    @Test
    void withAnotherCompilerOnEachRank() {
        String classes = Job.testClassPath();
        String main = Compiled.class.getName();
        Command.jmpiexec("-n", "1", "-Xint", "-cp", classes, main)
                .append(":", "-n", "1", "-XX:TieredStopAtLevel=1", "-XX:CompileThresholdScaling=0.05")
                .append("-cp", classes, main)
                .append(":", "-n", "1", "-XX:-TieredCompilation", "-Xbatch", "-XX:CompileThresholdScaling=0.05")
                .append("-XX:CompileCommand=quiet", "-XX:CompileCommand=compileonly,io.jmpi.core.reduce.*::*")
                .append("-cp", classes, main)
                .run()
                .assertSuccess();
    }

    static final class Compiled {
        private Compiled() {}

        static void main() {
            Mpi.run(SameBitsTest::checkAll);
        }
    }
}
