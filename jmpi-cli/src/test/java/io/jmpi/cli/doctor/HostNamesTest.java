package io.jmpi.cli.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.launch.placement.Host;
import io.jmpi.launch.placement.HostLists;
import io.jmpi.launch.placement.PlacementException;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostNamesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n3 n1 n2 n5                    | n[1-3,5]
            n9 n10 n11                     | n[9-11]
            n009 n010 n10                  | n[10,009-010]
            login n7                       | login,n7
            r1n1 r1n2 r2n1                 | r1n[1-2],r2n1
            c1-ib.site2.org c2-ib.site2.org | c[1-2]-ib.site2.org
            """)
    void writesRanges(String names, String expected) {
        assertEquals(expected, HostNames.compact(List.of(names.split(" ", -1))));
    }

    @Test
    void jmpiexecReadsTheSameHostsBack() throws PlacementException {
        Random random = new Random(1);
        List<String> starts = List.of("n", "n0", "n00", "rack1n", "ip-10-0-", "x9999999999999999999");
        List<String> ends = List.of("", "-ib", ".site1.org");
        for (int run = 0; run < 50; run++) {
            TreeSet<String> names = new TreeSet<>(List.of("login"));
            while (names.size() < 1 + 8 * run) {
                names.add(starts.get(random.nextInt(starts.size()))
                        + random.nextInt(110)
                        + ends.get(random.nextInt(ends.size())));
            }
            assertEquals(
                    List.copyOf(names),
                    HostLists.ofList(HostNames.compact(names)).stream()
                            .map(Host::name)
                            .sorted()
                            .toList());
        }
    }
}
