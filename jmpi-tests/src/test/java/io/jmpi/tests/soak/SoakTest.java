package io.jmpi.tests.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("process")
class SoakTest {
    private static final int HEAP = 1;
    private static final int RESIDENT = 2;
    private static final int DESCRIPTORS = 3;

    @ParameterizedTest
    @ValueSource(strings = {"none", "tcp"})
    void memoryAndDescriptorsStayFlat(String provider, @TempDir Path folder) throws IOException {
        Files.createDirectory(folder.resolve("0"));
        Files.createDirectory(folder.resolve("1"));
        int seconds = Requires.ALL ? 600 : 12;
        String table = Job.of(Soak.class, 4)
                .transport(Transport.TCP)
                .setting("jmpi.transport", "auto")
                .setting("jmpi.fabric.provider", provider)
                .setting("jmpi.fabric.interface", "lo")
                // C2 takes and frees tens of megabytes whenever it likes.
                .jvmOptions("-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch", "-XX:TieredStopAtLevel=1")
                .args(folder, seconds)
                .command()
                .timeout(Duration.ofSeconds(seconds + 120))
                .run()
                .assertSuccess()
                .stdout();
        IO.print("rounds, heap KiB, resident KiB, descriptors\n" + table);

        List<long[]> periods = table.lines()
                .map(line -> Stream.of(line.split(" ", -1))
                        .mapToLong(Long::parseLong)
                        .toArray())
                .toList();
        assertEquals(Soak.PERIODS, periods.size(), table);
        assertTrue(growth(periods, HEAP) < 1024, table);
        assertTrue(growth(periods, RESIDENT) < 16 * 1024, table);
        assertTrue(growth(periods, DESCRIPTORS) <= 0, table);
    }

    /** From the first half's highest to the last two periods' lower: a leak raises all, and a passing peak only one. */
    private static long growth(List<long[]> periods, int column) {
        long early = periods.stream()
                .limit(Soak.PERIODS / 2)
                .mapToLong(row -> row[column])
                .max()
                .orElseThrow();
        return Math.min(periods.getLast()[column], periods.get(Soak.PERIODS - 2)[column]) - early;
    }
}
