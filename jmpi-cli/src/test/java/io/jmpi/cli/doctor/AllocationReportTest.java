package io.jmpi.cli.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class AllocationReportTest {
    private final SyntheticCluster cluster = new SyntheticCluster(1024, 1);

    /** The phrases must come in this order. */
    static void assertSays(String report, String... phrases) {
        String text = report.replaceAll("\\s+", " ");
        int from = 0;
        for (String phrase : phrases) {
            from = text.indexOf(phrase, from);
            assertTrue(from >= 0, () -> "missing \"" + phrase + "\" in\n" + report);
        }
    }

    private String report(int exitCode, int mostLines) {
        AllocationReport report = new AllocationReport(cluster.survey(), Duration.ofSeconds(9));
        assertEquals(exitCode, report.exitCode(), report.text());
        assertTrue(report.text().lines().count() <= mostLines, report.text());
        return report.text();
    }

    @Test
    void aSoundClusterTakesAFewLines() {
        assertSays(
                report(0, 15),
                "1,024 hosts, 1,024 ranks, 9 s. Nothing to fix. Measured: Hosts n[0000-1023]",
                "Links 5,632 of 523,776 tried (1.1%)",
                "On all hosts: JDK 25.0.3 Between hosts verbs;ofi_rxm on ib0");
    }

    @Test
    void whatIsWrongComesFirstWithItsCure() {
        cluster.facts = host -> host == 3
                ? Facts.failure("The check hung.")
                : SyntheticCluster.facts(
                        host, "verbs;ofi_rxm", host / 4 == 9 ? "25.0.1" : "25.0.3", host == 8 ? 64 : 999);
        cluster.bandwidth = (from, to, _) -> from / 32 == 2 || to / 32 == 2 ? 0 : from == 500 ? 0.1 : 1;
        cluster.memory = (host, _, _) -> host == 600 ? 0.3 : 1;
        assertSays(
                report(1, 45),
                "would fail. What fails: - n0003: The check hung.",
                "Cut off from the other hosts: n[0064-0095]. For example,",
                "firewalls",
                "What is slow: - Slow on the network: n0500. Check the cable",
                "Slow memory: n0600",
                "To fix: - n0008: A process may open 64 files",
                "ulimit -n",
                "What differs: JDK 1,019 hosts: 25.0.3 n[0036-0039]: 25.0.1",
                "Measured:",
                "On all hosts that answered: Between hosts");
    }

    @Test
    void slownessAloneHasItsOwnCode() {
        cluster.processor = (host, _, _) -> host < 2 ? 0.3 : 1;
        assertSays(report(3, 20), "Jobs run, but", "Slow processor: n[0000-0001]");
    }

    @Test
    void aDifferenceAloneIsNoFault() {
        cluster.facts = host -> SyntheticCluster.facts(host, "verbs;ofi_rxm", "25.0." + host, 1 << 20);
        assertSays(report(0, 25), "n0000: 25.0.0", "n[0006-1023]: yet others");
    }

    @Test
    void differentProvidersAreNamedWithTheirHosts() {
        cluster.facts = host -> SyntheticCluster.facts(host, host == 7 ? "jmpi's TCP" : "cxi", "25", 1 << 20);
        assertSays(report(1, 25), "cxi on n[0000-0006,0008-1023], and jmpi's TCP on n0007", "JMPI_FABRIC_PROVIDER");
    }

    @Test
    void thousandsOfFaultsStillFitTwoScreens() {
        cluster.facts = host -> host < 50
                ? Facts.failure("Fault " + host + ".")
                : SyntheticCluster.facts(host, "verbs;ofi_rxm", "25.0." + host, 1 << 20);
        cluster.bandwidth =
                (from, to, _) -> (from ^ to) % 17 == 0 ? 0 : from % 10 == 0 || (from ^ to) % 13 == 0 ? 0.1 : 1;
        assertSays(report(1, 90), "n[0006-0049]: more", "links fail, among", "links are slow, among");
    }
}
