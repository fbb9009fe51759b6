package io.jmpi.cli.doctor;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Chooses which links are tried in which round. No host is in two links of a round. */
final class Pairing {
    private Pairing() {}

    /** Two hosts by their numbers, the lower first. */
    record Pair(int one, int other) {
        static Pair of(int a, int b) {
            return new Pair(Math.min(a, b), Math.max(a, b));
        }
    }

    /**
     * Rounds of a tournament within each group. With enough rounds, all links come once. Otherwise two rounds chain a group's hosts
     * together, and the others are drawn, so that a host has near and far partners.
     */
    static List<List<Pair>> tournament(Collection<BitSet> groups, int mostRounds, RandomGenerator random) {
        List<List<Pair>> rounds = new ArrayList<>();
        for (BitSet group : groups) {
            int[] hosts = group.stream().toArray();
            int possible = hosts.length < 2 ? 0 : (hosts.length - 1) | 1;
            List<Integer> sums =
                    new ArrayList<>(IntStream.range(0, possible).boxed().toList());
            Collections.shuffle(sums.subList(Math.min(2, possible), possible), random);
            for (int round = 0; round < Math.min(possible, mostRounds); round++) {
                if (round == rounds.size()) {
                    rounds.add(new ArrayList<>());
                }
                addRound(hosts, possible, sums.get(round), rounds.get(round));
            }
        }
        return rounds;
    }

    /** Pairs the places that add up to the sum. The modulus is odd, so just one is left, and gets the last host of an even number. */
    private static void addRound(int[] hosts, int modulus, int sum, List<Pair> round) {
        for (int place = 0; place < modulus; place++) {
            int partner = Math.floorMod(sum - place, modulus);
            partner = partner == place ? modulus : partner;
            if (place < partner && partner < hosts.length) {
                round.add(Pair.of(hosts[place], hosts[partner]));
            }
        }
    }

    /** As many of these links as fit. Those of hosts with few come first, since nothing else speaks for or against them. */
    static List<List<Pair>> packed(Collection<Pair> links, int mostRounds) {
        Map<Integer, Integer> counts = new HashMap<>();
        for (Pair link : links) {
            counts.merge(link.one(), 1, Integer::sum);
            counts.merge(link.other(), 1, Integer::sum);
        }
        List<Pair> waiting = new ArrayList<>(links);
        waiting.sort(Comparator.comparingInt(
                link -> counts.getOrDefault(link.one(), 0) + counts.getOrDefault(link.other(), 0)));
        List<List<Pair>> rounds = new ArrayList<>();
        while (!waiting.isEmpty() && rounds.size() < mostRounds) {
            BitSet busy = new BitSet();
            List<Pair> round = new ArrayList<>();
            List<Pair> later = new ArrayList<>();
            for (Pair link : waiting) {
                if (busy.get(link.one()) || busy.get(link.other())) {
                    later.add(link);
                } else {
                    round.add(link);
                    busy.set(link.one());
                    busy.set(link.other());
                }
            }
            rounds.add(round);
            waiting = later;
        }
        return rounds;
    }
}
