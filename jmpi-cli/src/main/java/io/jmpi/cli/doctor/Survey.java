package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Pairing.Pair;
import java.util.BitSet;
import java.util.List;

/** All that has been found in an allocation. A host's number is its place in the list. */
record Survey(List<Host> hosts, List<Sample> samples) {
    /** @param speeds one for each time that it was measured */
    record Host(String name, int ranks, Facts facts, List<Speed> speeds) {
        boolean hasFailed() {
            return !facts.failures().isEmpty();
        }
    }

    /** One trial of a link, as its two ends saw it. */
    record Sample(Pair pair, Reading one, Reading other) {}

    String names(BitSet chosen) {
        return HostNames.compact(
                chosen.stream().mapToObj(host -> hosts.get(host).name()).toList());
    }
}
