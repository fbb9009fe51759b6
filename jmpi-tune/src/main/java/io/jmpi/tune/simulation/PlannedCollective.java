package io.jmpi.tune.simulation;

import io.jmpi.collectives.StandardPlannerProvider;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** One collective call with even blocks and root 0, as the runtime would plan it for every rank. Immutable. */
public final class PlannedCollective {
    /** The v forms are left out: with even blocks they say nothing new. */
    public static final List<Collective> OPERATIONS = Arrays.stream(Collective.values())
            .filter(collective -> !collective.label().endsWith("v"))
            .toList();

    private static final int MOST_MESSAGES = 2_000_000;

    private final List<Schedule> schedules = new ArrayList<>();
    private final int elementBytes;

    /** The bytes are those of one block, where there are blocks. Reductions are commutative, on doubles if they fit. */
    public PlannedCollective(Settings settings, Collective collective, long bytes, Hosts hosts) {
        Planner planner = new StandardPlannerProvider().planner(settings);
        planner.checkJob(hosts.ranks());
        elementBytes = callOf(collective, bytes, hosts, 0).elementBytes();
        long messages = 0;
        for (int rank = 0; rank < hosts.ranks(); rank++) {
            Schedule schedule = planner.plan(callOf(collective, bytes, hosts, rank));
            for (Step step : schedule.steps()) {
                messages += step instanceof Step.Send ? 1 : 0;
            }
            if (messages > MOST_MESSAGES) {
                throw new IllegalArgumentException("a " + schedule.algorithm() + " " + collective.label() + " on "
                        + hosts.ranks() + " ranks has more messages than the simulator's limit of " + MOST_MESSAGES
                        + "; try fewer ranks or another algorithm");
            }
            schedules.add(schedule);
        }
    }

    /** One rank's part of the call that the constructor plans. */
    public static Call callOf(Collective collective, long bytes, Hosts hosts, int rank) {
        boolean reduces = switch (collective) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> true;
            default -> false;
        };
        int element = reduces && bytes % Double.BYTES == 0 ? Double.BYTES : 1;
        long count = collective == Collective.BARRIER ? 0 : bytes / element;
        return new Call(collective, rank, hosts, 0, count, element, false, true, null, null);
    }

    /** Throws unless these are settings of the collectives, with good values. */
    public static void check(Map<String, String> settings) {
        if (!new Settings(settings, Map.of())
                .check(new StandardPlannerProvider().settings())
                .isEmpty()) {
            throw new IllegalArgumentException(
                    "only the jmpi.collective settings that `jmpi settings` lists apply, not all of "
                            + settings.keySet());
        }
    }

    public String algorithm() {
        return schedules.getFirst().algorithm();
    }

    public Prediction simulate(Network network, Mapping mapping) {
        return Simulation.run(network, mapping, programs(schedules, elementBytes));
    }

    /** Each rank runs its schedule, and nothing else. */
    public static IntFunction<Iterator<Action>> programs(List<Schedule> schedules, int elementBytes) {
        List<Integer> members = IntStream.range(0, schedules.size()).boxed().toList();
        return rank -> List.<Action>of(
                        new Action.Collective(Action.BLOCKING, 0, members, schedules.get(rank), elementBytes))
                .iterator();
    }
}
