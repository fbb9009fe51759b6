package io.jmpi.cli.tune.system;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.schedule.Collective;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which algorithms become rules of a system profile, given made-up times. */
class ContestTest {
    private static final Probe PROBE = new Probe(Collective.BCAST, 1024);

    /** The default takes 100 and other algorithms 90, but for the chain, whose jobs take these times. 0 is none. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            50 60 70 60 70 60   | chain | 0
            50 60 70 101 70 60  |       | 0
            50 97 97 97 97 97   |       | 0
            50 60 60 60 60 0    |       | 1
            95                  | binomial | 0
            """)
    void keepsOnlyWhatWinsAgainBeyondTheNoise(String chainTimes, String winner, int undecided) throws IOException {
        String[] times = chainTimes.split(" ", -1);
        int[] chainJobs = {0};
        Contest contest = new Contest(List.of(PROBE), (algorithms, _) -> {
            Map<Probe, Double> seconds = new HashMap<>();
            algorithms.forEach((probe, name) -> seconds.put(
                    probe,
                    switch (name) {
                        case "auto" -> 100.0;
                        case "chain" -> Double.parseDouble(times[chainJobs[0]++]);
                        default -> 90.0;
                    }));
            seconds.values().remove(0.0);
            return seconds;
        });
        Contest.Result result = contest.run();
        assertEquals(
                winner == null ? List.of() : List.of(winner),
                result.wins().stream().map(Contest.Win::algorithm).toList());
        assertEquals(undecided, result.undecided());
    }
}
