package io.jmpi.cli.tune;

import io.jmpi.profile.Profile;
import io.jmpi.profile.ProfileWriter;
import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.placement.HostPlacement;
import io.jmpi.tune.placement.Slots;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Ranks per host and the mapping, as parameters. The search orders slots, where a profile lists hosts. */
final class TunedMapping {
    private static final String AS_GIVEN = "default";

    private final JobShape job;
    private final int[] defaultHosts;
    private final int[] room;
    private final Slots slots;

    TunedMapping(JobShape job) {
        this.job = job;
        defaultHosts = job.mapping().stream().mapToInt(Integer::intValue).toArray();
        room = IntStream.range(0, job.hosts().size())
                .map(host -> Math.max(load(host), Math.min(job.room().get(host), job.ranks())))
                .toArray();
        slots = new Slots(room, job.ranks());
    }

    private int load(int host) {
        return Collections.frequency(job.mapping(), host);
    }

    /** Whether two ranks can be on one host. */
    boolean sharesHosts() {
        return Arrays.stream(room).anyMatch(ranks -> ranks > 1);
    }

    /** With one rank to a host, and hosts that count as alike, all mappings are the same. */
    private boolean isSearched() {
        return room.length > 1 && sharesHosts() && !job.fixesMapping();
    }

    List<Parameter> parameters() {
        List<Parameter> parameters = new ArrayList<>();
        List<String> counts = new ArrayList<>(List.of(AS_GIVEN));
        if (room.length > 1 && !job.fixesRanksPerHost()) {
            int most = Arrays.stream(room).min().orElseThrow();
            for (int count = most; count >= Math.ceilDiv(job.ranks(), room.length); count--) {
                if (count != load(0)) {
                    counts.add(Integer.toString(count));
                }
            }
        }
        if (counts.size() > 1) {
            parameters.add(Parameter.ordered(Profile.RANKS_PER_HOST, counts, AS_GIVEN));
        }
        if (isSearched()) {
            Parameter mapping = Parameter.permutation(Profile.MAPPING, slots.order(defaultHosts), slots::canonical);
            parameters.add(counts.size() > 1 ? mapping.onlyWhen(Profile.RANKS_PER_HOST, AS_GIVEN) : mapping);
        }
        return parameters;
    }

    /** The mapping that keeps the most bytes inside hosts. */
    List<Configuration> seeds(long[][] traffic) {
        if (!isSearched() || traffic.length != job.ranks()) {
            return List.of();
        }
        int[] order = slots.order(HostPlacement.of(traffic, room));
        return List.of(new Configuration(Map.of()).with(Profile.MAPPING, order));
    }

    /** A value of the parameter as the host of each rank. */
    String hosts(String order) {
        return ProfileWriter.mapping(
                slots.hosts(new Configuration(Map.of(Profile.MAPPING, order)).order(Profile.MAPPING)));
    }
}
