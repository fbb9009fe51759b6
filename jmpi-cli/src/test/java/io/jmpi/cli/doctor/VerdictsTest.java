package io.jmpi.cli.doctor;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.cli.doctor.Pairing.Pair;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Plants faults in synthetic clusters, and expects just those to be blamed. */
class VerdictsTest {
    private static BitSet hosts(int... numbers) {
        BitSet hosts = new BitSet();
        IntStream.of(numbers).forEach(hosts::set);
        return hosts;
    }

    private static Set<Pair> pairs(List<Link> links) {
        return links.stream().map(Link::pair).collect(Collectors.toSet());
    }

    /** A link that the cluster's first pass tries, away from some hosts. */
    private static Pair tried(SyntheticCluster cluster, BitSet avoided) {
        return new LinkVerdict(cluster.survey())
                .links.stream()
                        .filter(link -> !link.touches(avoided))
                        .toList()
                        .getLast()
                        .pair();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 8, 1024})
    void noiseAndMoreSwitchesAreNoFault(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, 1);
        cluster.promptness = (from, to, _) -> from / 4 == to / 4 ? 1 : 0.5;
        Survey survey = cluster.survey();
        LinkVerdict network = new LinkVerdict(survey);
        assertEquals(List.of(), network.suspects());
        assertFalse(network.needsCare() || network.failsJobs());
        assertFalse(HostVerdict.of(survey.hosts()).needsCare());
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4, 5, 12, 13, 100, 1024})
    void aHostThatSendsSlowlyIsBlamedAndItsLinksAreNot(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        cluster.bandwidth = (from, _, _) -> from == 1 ? 0.4 : 1; // below the limit, whatever the noise
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(1), verdict.slowHosts);
        assertEquals(List.of(), verdict.slow);
        assertEquals(List.of(), verdict.doubtful);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 4, 13, 1024})
    void aLinkThatIsSlowOneWayIsBlamedAndItsHostsAreNot(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        Pair planted = tried(cluster, hosts());
        cluster.bandwidth = (from, to, _) -> from == planted.other() && to == planted.one() ? 0.1 : 1;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(), verdict.slowHosts);
        assertEquals(Set.of(planted), pairs(verdict.slow));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5, 64, 1024})
    void aSlowHostAndALinkWithALongLatencyAreToldApart(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        Pair planted = tried(cluster, hosts(0));
        cluster.bandwidth = (from, to, _) -> from == 0 || to == 0 ? 0.1 : 1;
        cluster.promptness = (from, to, _) -> Pair.of(from, to).equals(planted) ? 0.1 : 1;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(0), verdict.slowHosts);
        assertEquals(Set.of(planted), pairs(verdict.slow));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void fourSlowHostsInTenLeaveTheOthersUnblamed(int seed) {
        Random random = new Random(seed);
        BitSet planted = hosts(random.ints(0, 1024).distinct().limit(410).toArray());
        SyntheticCluster cluster = new SyntheticCluster(1024, seed);
        cluster.bandwidth = (from, to, _) -> planted.get(from) || planted.get(to) ? 0.2 : 1;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(planted, verdict.slowHosts);
        assertEquals(List.of(), verdict.slow);
    }

    @Test
    void aSlowHostDoesNotHideALinkThatIsFarSlowerStill() {
        SyntheticCluster cluster = new SyntheticCluster(6, 1);
        cluster.bandwidth = (from, to, _) -> from != 0 ? 1 : to == 3 ? 0.01 : 0.4;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(0), verdict.slowHosts);
        assertEquals(Set.of(Pair.of(0, 3)), pairs(verdict.slow));
    }

    @Test
    void twoLinksThatAreSlowInVeryDifferentMeasureAreNotTheirHostsFault() {
        SyntheticCluster cluster = new SyntheticCluster(3, 1);
        cluster.bandwidth = (from, to, _) -> from != 0 ? 1 : to == 1 ? 0.01 : 0.4;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(), verdict.slowHosts);
        assertEquals(Set.of(Pair.of(0, 1), Pair.of(0, 2)), pairs(verdict.slow));
    }

    @Test
    void aFewSlowLinksDoNotPutTheBlameOnEveryHost() {
        SyntheticCluster cluster = new SyntheticCluster(4, 1);
        // Every link is slow one way, and those of host 3 far more so.
        cluster.bandwidth = (from, to, _) -> from == 3 ? 0.01 : to == (from + 1) % 3 ? 0.3 : 1;
        BitSet blamed = new LinkVerdict(cluster.survey()).slowHosts;
        assertTrue(blamed.get(3) && blamed.cardinality() <= 2, blamed::toString);
    }

    @Test
    void oneFastHostDoesNotMakeTheOthersSlow() {
        SyntheticCluster cluster = new SyntheticCluster(4, 1);
        cluster.memory = (host, _, _) -> host == 3 ? 3 : 1;
        assertFalse(HostVerdict.of(cluster.survey().hosts()).needsCare());
    }

    @Test
    void whatIsBadOnlyOnceIsNotBlamed() {
        SyntheticCluster cluster = new SyntheticCluster(1024, 1);
        cluster.bandwidth = (from, to, pass) -> pass > 1 ? 1 : from == 7 ? 0.1 : (from + to) % 50 == 0 ? 0.3 : 1;
        cluster.processor = (host, _, pass) -> host == 9 && pass == 0 ? 0.1 : 1;
        Survey survey = cluster.survey();
        LinkVerdict verdict = new LinkVerdict(survey);
        assertTrue(verdict.cleared >= SyntheticCluster.MINUTE.mostRounds(2));
        assertFalse(verdict.needsCare());
        assertFalse(HostVerdict.of(survey.hosts()).needsCare());
        assertEquals(2, survey.hosts().get(9).speeds().size());
        assertEquals(1, survey.hosts().get(8).speeds().size());
    }

    @Test
    void aQuieterSecondLookMakesNoOtherLinkSuspect() {
        SyntheticCluster cluster = new SyntheticCluster(3, 1);
        cluster.promptness = (from, to, pass) -> from + to != 1 ? 1 : pass == 1 ? 0.1 : 10;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(1, verdict.cleared);
        assertEquals(List.of(), verdict.suspects());
    }

    @Test
    void aLinkThatFailsOnlyOnceIsNotBroken() {
        SyntheticCluster cluster = new SyntheticCluster(2, 1);
        cluster.bandwidth = (_, _, pass) -> pass - 1;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertFalse(verdict.failsJobs());
        assertEquals(1, verdict.cleared);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 1024})
    void aSlowProcessorAndSlowMemoryAreToldApart(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        cluster.processor = (host, _, _) -> host == 0 ? 0.4 : 1;
        cluster.memory = (host, _, _) -> host == 1 ? 0.4 : 1;
        HostVerdict verdict = HostVerdict.of(cluster.survey().hosts());
        assertEquals(hosts(0), requireNonNull(verdict.processor()).slow());
        assertEquals(hosts(1), requireNonNull(verdict.memory()).slow());
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5, 1024})
    void aDeadHostAndABrokenLinkAreToldApart(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        Pair planted = tried(cluster, hosts(0));
        cluster.bandwidth =
                (from, to, _) -> from == 0 || to == 0 || Pair.of(from, to).equals(planted) ? 0 : 1;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(0), verdict.cutOff);
        assertEquals(Set.of(planted), pairs(verdict.broken));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 32, 500})
    void aRackThatReachesOnlyItselfIsCutOff(int rack) {
        SyntheticCluster cluster = new SyntheticCluster(1024, rack);
        cluster.bandwidth = (from, to, _) -> (from < rack) == (to < rack) ? 1 : 0;
        LinkVerdict verdict = new LinkVerdict(cluster.survey());
        assertEquals(hosts(IntStream.range(0, rack).toArray()), verdict.cutOff);
        assertEquals(List.of(), verdict.broken);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 1023})
    void withNoNetworkAllHostsAreCutOff(int size) {
        SyntheticCluster cluster = new SyntheticCluster(size, size);
        cluster.bandwidth = (_, _, _) -> 0;
        assertEquals(size, new LinkVerdict(cluster.survey()).cutOff.cardinality());
    }

    @Test
    void hostsArePairedOnlyWithinTheirProvider() {
        SyntheticCluster cluster = new SyntheticCluster(9, 1);
        cluster.facts = host -> SyntheticCluster.facts(host, host < 3 ? "jmpi's TCP" : "verbs;ofi_rxm", "25", 1 << 20);
        cluster.bandwidth = (from, to, _) -> (from < 3) == (to < 3) ? 1 : 0;
        Survey survey = cluster.survey();
        assertTrue(HostVerdict.of(survey.hosts()).failsJobs());
        LinkVerdict verdict = new LinkVerdict(survey);
        assertEquals(3 + 15, verdict.links.size());
        assertFalse(verdict.failsJobs());
    }

    @Test
    void onlyTcpNeedsAFileForEachCoreOfTheAllocation() {
        for (String provider : List.of("jmpi's TCP", "verbs;ofi_rxm")) {
            SyntheticCluster cluster = new SyntheticCluster(32, 1);
            cluster.facts = host -> SyntheticCluster.facts(host, provider, "25", host == 5 ? 2048 : 4096);
            assertEquals(
                    provider.contains("TCP") ? List.of(hosts(5)) : List.of(),
                    HostVerdict.of(cluster.survey().hosts()).advice().stream()
                            .map(HostVerdict.Group::hosts)
                            .toList());
        }
    }
}
