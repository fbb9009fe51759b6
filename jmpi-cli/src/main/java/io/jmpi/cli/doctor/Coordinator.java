package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Examiner.Answer;
import io.jmpi.cli.doctor.Examiner.Order;
import io.jmpi.cli.doctor.Pairing.Pair;
import io.jmpi.cli.doctor.Survey.Host;
import io.jmpi.cli.doctor.Survey.Sample;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Rank 0's part: it plans each pass from what is known, and collects the answers into a survey. It sends nothing itself. */
final class Coordinator {
    /** Ranks with equal places share a host. */
    record Place(String name, String bootId) {}

    private final Budget budget;
    private final RandomGenerator random;
    private final List<Host> hosts = new ArrayList<>();
    private final List<List<Integer>> ranks = new ArrayList<>();
    private final List<Sample> samples = new ArrayList<>();
    private List<List<Pair>> rounds = List.of();

    /** @param places by rank */
    Coordinator(List<Place> places, Budget budget, RandomGenerator random) {
        this.budget = budget;
        this.random = random;
        Map<Place, List<Integer>> members = new LinkedHashMap<>();
        for (int rank = 0; rank < places.size(); rank++) {
            members.computeIfAbsent(places.get(rank), _ -> new ArrayList<>()).add(rank);
        }
        Set<String> names = new HashSet<>();
        members.forEach((place, its) -> {
            String name = names.add(place.name()) ? place.name() : place.name() + "/rank" + its.getFirst();
            hosts.add(new Host(name, its.size(), Facts.NONE, List.of()));
            ranks.add(its);
        });
    }

    /** By host, the rank that examines it. */
    List<Integer> examiners() {
        return ranks.stream().map(List::getFirst).toList();
    }

    Survey survey() {
        return new Survey(List.copyOf(hosts), List.copyOf(samples));
    }

    /** By host, the orders of pass 1 or 2. */
    List<Order> plan(int pass) {
        HostVerdict verdict = HostVerdict.of(hosts);
        rounds = pass == 1
                ? Pairing.tournament(
                        verdict.providers().stream()
                                .map(HostVerdict.Group::hosts)
                                .toList(),
                        budget.mostRounds(pass),
                        random)
                : Pairing.packed(new LinkVerdict(survey()).suspects(), budget.mostRounds(pass));
        BitSet doubtful = pass == 1 ? new BitSet() : verdict.doubtful();
        List<Order> orders = new ArrayList<>();
        for (int host = 0; host < hosts.size(); host++) {
            orders.add(new Order(
                    doubtful.get(host), new ArrayList<>(Collections.nCopies(rounds.size(), Examiner.NOBODY))));
        }
        for (int round = 0; round < rounds.size(); round++) {
            for (Pair pair : rounds.get(round)) {
                orders.get(pair.one())
                        .partners()
                        .set(round, ranks.get(pair.other()).getFirst());
                orders.get(pair.other())
                        .partners()
                        .set(round, ranks.get(pair.one()).getFirst());
            }
        }
        return orders;
    }

    /** @param answers by host, to the latest orders */
    void take(List<Answer> answers) {
        List<Iterator<Reading>> readings = new ArrayList<>();
        for (int host = 0; host < hosts.size(); host++) {
            Answer answer = answers.get(host);
            add(host, answer.facts(), answer.speed() == null ? List.of() : List.of(answer.speed()));
            readings.add(answer.readings().iterator());
        }
        for (List<Pair> round : rounds) {
            for (Pair pair : round) {
                Iterator<Reading> one = readings.get(pair.one());
                Iterator<Reading> other = readings.get(pair.other());
                Reading first = one.hasNext() ? one.next() : null;
                Reading second = other.hasNext() ? other.next() : null;
                if (first != null && second != null) {
                    samples.add(new Sample(pair, first, second));
                }
            }
        }
        rounds = List.of();
    }

    /** Fails the hosts that have a rank which has not answered a roll call, or all if none is missing. */
    void takeRollCall(BitSet answered) {
        boolean complete = ranks.stream().flatMap(List::stream).allMatch(answered::get);
        for (int host = 0; host < hosts.size(); host++) {
            if (complete) {
                add(host, Facts.failure("All ranks answer, but the launcher has stopped serving them."), List.of());
            } else if (!ranks.get(host).stream().allMatch(answered::get)) {
                String cause = "No answer. The host hangs, or another does and this one cannot reach "
                        + hosts.getFirst().name() + " by TCP. That ended the checks early: run again without it.";
                add(host, Facts.failure(cause), List.of());
            }
        }
    }

    private void add(int number, Facts facts, List<Speed> speeds) {
        Host host = hosts.get(number);
        List<Speed> all = new ArrayList<>(host.speeds());
        all.addAll(speeds);
        hosts.set(number, new Host(host.name(), host.ranks(), host.facts().and(facts), all));
    }
}
