package io.jmpi.tests.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The setting jmpi.profile and its rules, on ranks that are threads. */
@Timeout(60)
class ProfileSettingTest {
    private static final int RANKS = 4;

    @TempDir
    Path folder;

    /** On 4 ranks a linear scan combines each element 3 times, and one by recursive doubling more often. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jmpi.collective.scan[..1k] = linear                                          | 1024 | true
            jmpi.collective.scan[..1k] = linear                                          | 1032 | false
            jmpi.collective.scan[1K .. 2 KiB] = Linear                                   | 1016 | false
            jmpi.collective.scan[1k..][ranks 2..4] = linear                              | 1024 | true
            jmpi.collective.scan[1k..][ranks 5..] = linear                               | 1024 | false
            jmpi.collective.scan[ranks 4][hosts 1] = linear[piece 8k]                    | 1024 | true
            jmpi.collective.scan[hosts 2..] = linear                                     | 1024 | false
            jmpi.collective.scan = linear;jmpi.collective.scan[..1k] = auto              | 1024 | false
            jmpi.collective.scan = linear;jmpi.collective.scan[..1k] = auto              | 1032 | true
            jmpi.collective.scan[..2k] = linear;jmpi.collective.scan[..1k] = auto        | 1024 | true
            """)
    void theFirstRuleThatSuitsChooses(String lines, int bytes, boolean linear) throws IOException {
        assertEquals(linear, scansLinearly(profile("format = 1;" + lines), bytes));
    }

    @Test
    void aSettingWinsOverTheProfile() throws IOException {
        Map<String, String> settings = new HashMap<>(profile("format = 1;jmpi.collective.scan = recursive-doubling"));
        settings.put("jmpi.collective.scan", "linear[..8]");
        assertTrue(scansLinearly(settings, 8));
    }

    @Test
    void aRuleThatCannotServeLeavesTheCallToTheDefault() throws IOException {
        Mpi.runThreads(RANKS, profile("format = 1;jmpi.collective.reduce-scatter = circulant"), world -> {
            long[] mine = new long[RANKS];
            Arrays.fill(mine, world.rank() + 7);
            long[] first = new long[1];
            world.reduceScatter(Buf.of(mine), Buf.of(first), Op.ofLongs((left, _) -> left));
            assertEquals(7, first[0]);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ranks = 4                                       | lacks the line "format = 1"
            format = 2;[section]                            | p:1: this profile has format 2
            format = 1;ranks = 8                            | p:2: this profile was made for 8 ranks, but the job has 4
            format = 1;ranks 4                              | p:2: expected "key = value"
            format = 1;ranks = four                         | p:2: ranks takes whole numbers
            format = 1;ranks =                              | p:2: ranks has no value
            format = 1;ranks = 4;;RANKS = 4                 | p:4: ranks is already set on line 2
            format = 1;maping = 0                           | Did you mean mapping?
            format = 1;progress = none                      | Did you mean jmpi.progress?
            format = 1;tile = 4                             | property.NAME or env.NAME
            format = 1;jmpi.shm.piece = 1g                  | p:2: jmpi.shm.piece is "1g", but takes a number
            format = 1;jmpi.shm.piece[..1k] = 1k            | p:2: jmpi.shm.piece takes no range
            format = 1;jmpi.collective.bcast[..1k] = chian  | Did you mean chain?
            format = 1;jmpi.collective.bcast[2k..1k] = chain | with ranges such as
            format = 1;jmpi.collective.bcast[..1k = chain   | with ranges such as
            format = 1;jmpi.collective.bcast = chain[piece 0] | [piece 64k]
            format = 1;jmpi.profile = p                     | p:2: a profile cannot name another
            format = 1;env.JMPI_CHECK = on                  | p:2: write a setting by its own name
            format = 1;env.A = "b                           | p:2: the quote is not closed
            format = 1;mapping = 0 0 0 0                    | p:2: a mapping needs the lines
            format = 1;ranks = 4;hosts = 2;mapping = 0 1    | p:4: the mapping gives the hosts of 2 ranks
            format = 1;ranks = 4;hosts = 2;mapping = 1,1,2,2 | p:4: the mapping names host 2
            format = 1;ranks = 4;hosts = 2;ranks-per-host = 2;mapping = 0 0 0 1 | p:5: the mapping puts 3 ranks on host 0
            """)
    void namesTheMistakeAndItsLine(String lines, String expected) throws IOException {
        Map<String, String> settings = profile(lines);
        MpiException refusal = assertThrows(MpiException.class, () -> Mpi.runThreads(RANKS, settings, _ -> {}));
        assertTrue(String.valueOf(refusal.getMessage()).contains(expected), refusal::toString);
    }

    private static boolean scansLinearly(Map<String, String> settings, int bytes) {
        int count = bytes / Long.BYTES;
        AtomicInteger combinations = new AtomicInteger();
        Op<long[]> counting = Op.ofLongs((left, right) -> {
            combinations.incrementAndGet();
            return left + right;
        });
        Mpi.runThreads(
                RANKS, settings, world -> world.scan(Buf.of(new long[count]), Buf.of(new long[count]), counting));
        return combinations.get() == (RANKS - 1) * count;
    }

    private Map<String, String> profile(String lines) throws IOException {
        return Map.of(
                "jmpi.profile",
                Files.writeString(folder.resolve("p"), lines.replace(';', '\n')).toString());
    }
}
