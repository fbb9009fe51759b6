package io.jmpi.cli.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.cli.doctor.Pairing.Pair;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairingTest {
    private static List<List<Pair>> tournament(int hosts, int rounds) {
        BitSet all = new BitSet();
        all.set(0, hosts);
        return Pairing.tournament(List.of(all), rounds, new Random(hosts));
    }

    /** Checks that no link comes twice, and no host twice in a round. */
    private static Set<Pair> linksOf(List<List<Pair>> rounds) {
        Set<Pair> links = new HashSet<>();
        for (List<Pair> round : rounds) {
            assertEquals(
                    2L * round.size(),
                    round.stream()
                            .flatMap(pair -> Stream.of(pair.one(), pair.other()))
                            .distinct()
                            .count());
            round.forEach(pair -> assertTrue(links.add(pair), pair::toString));
        }
        return links;
    }

    @Test
    void enoughRoundsTryEveryLinkOnce() {
        for (int hosts = 0; hosts <= 33; hosts++) {
            assertEquals(
                    hosts * (hosts - 1) / 2, linksOf(tournament(hosts, hosts)).size());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1023, 1024})
    void theRoundsDoNotGrowWithTheHostsAndLeaveOneIdleAtMost(int hosts) {
        List<List<Pair>> rounds = tournament(hosts, 11);
        assertEquals(11, rounds.size());
        assertEquals(11 * (hosts / 2), linksOf(rounds).size());
    }

    @Test
    void aLoneSuspectIsTriedAgainBeforeTheLinksOfASlowHost() {
        Pair lone = Pair.of(1, 99);
        List<Pair> suspects = Stream.concat(IntStream.range(1, 12).mapToObj(host -> Pair.of(0, host)), Stream.of(lone))
                .toList();
        List<List<Pair>> rounds = Pairing.packed(suspects, 5);
        assertTrue(rounds.getFirst().contains(lone));
        assertEquals(6, linksOf(rounds).size());
    }

    @ParameterizedTest
    @ValueSource(ints = {20, 60, 3600})
    void thePassesFitTheTime(int seconds) {
        Budget budget = new Budget(Duration.ofSeconds(seconds));
        Duration sum = budget.of(0);
        for (int pass = 1; pass < Budget.PASSES; pass++) {
            int rounds = budget.mostRounds(pass);
            sum = sum.plus(budget.endOfRound(pass, rounds - 1, rounds));
        }
        assertTrue(sum.compareTo(budget.total()) < 0, sum::toString);
    }
}
