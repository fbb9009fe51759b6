package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The algorithms that know about hosts use the network no more than if each host had one rank. */
class NetworkCrossingsTest {
    private static final int COUNT = 40;

    static Stream<Choice> hostAware() {
        return Choice.all()
                .filter(choice -> Set.of("two-level", "chain", "circuit").contains(choice.algorithm()));
    }

    @ParameterizedTest
    @MethodSource("hostAware")
    void dataCrossesOncePerHost(Choice choice) {
        for (Layout layout : List.of(Layout.BLOCKS, Layout.INTERLEAVED, Layout.IRREGULAR)) {
            for (int size : new int[] {4, 11, 17}) {
                for (int root = 0; root < (Problem.isRooted(choice.collective()) ? size : 1); root++) {
                    check(choice, Problem.plain(choice.collective(), layout.of(size), root, COUNT));
                }
            }
        }
    }

    private static void check(Choice choice, Problem problem) {
        Hosts hosts = problem.hosts();
        List<Schedule> schedules = Proof.check(choice.planner(16), problem);
        long[] entering = new long[hosts.count()];
        long[] leaving = new long[hosts.count()];
        List<Set<Integer>> senders = new ArrayList<>();
        for (int host = 0; host < hosts.count(); host++) {
            senders.add(new HashSet<>());
            for (int rank : hosts.ranksOn(host)) {
                for (Step step : schedules.get(rank).steps()) {
                    if (step instanceof Step.Send send && hosts.hostOf(send.peer()) != host) {
                        leaving[host] += send.from().count();
                        entering[hosts.hostOf(send.peer())] += send.from().count();
                        if (send.from().count() > 0 || problem.collective() == Collective.BARRIER) {
                            senders.get(host).add(rank);
                        }
                    }
                }
            }
        }
        for (int host = 0; host < hosts.count(); host++) {
            String where = "host " + host + " in " + problem;
            assertTrue(senders.get(host).size() <= 1, where);
            long once = host == hosts.hostOf(problem.root()) ? 0 : COUNT;
            switch (problem.collective()) {
                case BCAST -> assertEquals(once, entering[host], where);
                case REDUCE -> assertEquals(once, leaving[host], where);
                case ALLGATHER, ALLGATHERV -> assertEquals(foreignElements(problem, host), entering[host], where);
                default -> {} // a barrier or an allreduce takes several rounds between the one rank of each host
            }
        }
    }

    private static long foreignElements(Problem problem, int host) {
        long elements = 0;
        for (int rank = 0; rank < problem.size(); rank++) {
            elements += problem.hosts().hostOf(rank) == host
                    ? 0
                    : problem.call(rank).count();
        }
        return elements;
    }
}
