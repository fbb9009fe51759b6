package io.jmpi.tests.survival;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Tasks;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The {@link Scenarios} on real processes, under jmpiexec and joined by address. */
@Tag("process")
class SurvivingTest {
    private static Job job(int ranks, Object... arguments) {
        return Job.of(Scenarios.class, ranks)
                .setting("jmpi.survive", "on")
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .args(arguments);
    }

    private static void assertSurvived(int survivors, int deaths, Outcome outcome) {
        assertEquals("ok\n".repeat(survivors), outcome.assertSuccess().stdout(), outcome::toString);
        assertTrue(outcome.stderr().matches("(jmpiexec: rank \\d+ .*9.*\n){" + deaths + "}"), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource
    void onlyWhatNeedsTheDeadRankFails(Transport transport) {
        Requires.longFormsIf(transport.compareTo(Transport.TCP) > 0);
        assertSurvived(3, 1, job(4, "messages").transport(transport).run());
    }

    @ParameterizedTest
    @CsvSource({"jmpi.progress,on-demand", "jmpi.progress,none", "jmpi.progress,dedicated", "jmpi.check,on"})
    void rankZeroDiesAgainAndAgain(String setting, String value) {
        assertSurvived(2, 2, job(4, "inTurn").setting(setting, value).run());
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP"})
    void aRankDiesWithLocks(Transport transport, @TempDir Path folder) {
        assertSurvived(
                2,
                1,
                job(3, "locks", folder.resolve("file")).transport(transport).run());
    }

    /** With no lanes, all ranks write to one ring. */
    @ParameterizedTest
    @CsvSource({"SHM,8,auto", "SHM,0,off", "OWN_TCP,8,auto", "TCP,8,auto"})
    void ranksDieInMidMessage(Transport transport, String lanes, String singleCopy) {
        for (int run = 0; run < Integer.getInteger("jmpitest.runs", Requires.ALL ? 20 : 1); run++) {
            Job job = job(4, "inMidMessage").transport(transport).setting("jmpi.shm.lanes", lanes);
            assertSurvived(2, 2, job.setting("jmpi.shm.single-copy", singleCopy).run());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "throws,1,IllegalStateException: a bug",
        "aborts,7,rank 0 aborted",
        "deadlocks,1,rank 3: died",
        "all,9,code 9"
    })
    void otherFailuresStillFailTheJob(String scenario, int exitCode, String words) {
        Outcome outcome = job(4, scenario).run();
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(words), outcome::toString);
    }

    private static List<Outcome> byAddress(int ranks, Transport transport, String scenario) {
        Command rank = Command.of(Checkout.plainJvm(
                        "--enable-native-access=ALL-UNNAMED", "-XX:TieredStopAtLevel=1", "-XX:+UseG1GC"))
                .append("-cp", Job.wholeClassPath(), Scenarios.class.getName(), scenario)
                .transport(transport)
                .env(Map.of("JMPI_RENDEZVOUS", "127.0.0.1:" + Tasks.freePort(), "JMPI_SIZE", "" + ranks))
                .env(Map.of("JMPI_KEY", "secret", "JMPI_SURVIVE", "on", "JMPI_FABRIC_INTERFACE", "lo"));
        List<Running> running = new ArrayList<>();
        try {
            for (int number = 0; number < ranks; number++) {
                running.add(rank.env("JMPI_RANK", "" + number).start());
            }
            return running.stream().map(Running::await).toList();
        } finally {
            running.forEach(Running::close);
        }
    }

    @ParameterizedTest
    @CsvSource({"SHM,inTurn,9 9 0 0", "OWN_TCP,inMidMessage,0 9 9 0", "SHM,throws,1 1 1 9", "OWN_TCP,aborts,1 1 1 9"})
    void soItIsWithNoLauncher(Transport transport, String scenario, String exitCodes) {
        List<Outcome> outcomes = byAddress(4, transport, scenario);
        assertEquals(
                exitCodes,
                outcomes.stream().map(each -> "" + each.exitCode()).collect(Collectors.joining(" ")),
                outcomes::toString);
    }
}
