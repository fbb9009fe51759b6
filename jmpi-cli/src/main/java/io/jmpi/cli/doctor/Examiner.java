package io.jmpi.cli.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The first rank of a host. It has the host's probe do each pass, and answers in time whatever becomes of that. */
final class Examiner {
    /** In place of a partner's rank, for a round in which the host has none. */
    static final int NOBODY = -1;

    private final Probe probe;
    private final Budget budget;
    private final int rank;
    private boolean failed;

    /**
     * What rank 0 asks of a host in a pass that tries links.
     *
     * @param partners by round, the ranks of other examiners
     */
    record Order(boolean timeCore, List<Integer> partners) {}

    /**
     * What a host has found in a pass.
     *
     * @param readings one for each partner, in order; fewer if the host has failed
     */
    record Answer(Facts facts, @Nullable Speed speed, List<Reading> readings) {}

    /** @param port that of the probe, or empty if it has none */
    record Inspection(Answer answer, String port) {}

    Examiner(Probe probe, Budget budget, int rank) {
        this.probe = probe;
        this.budget = budget;
        this.rank = rank;
    }

    /** Pass 0. A host that is {@code alone} needs no network. */
    Inspection inspect(boolean alone) throws InterruptedException {
        Deadline deadline = Deadline.in(budget.of(0));
        Facts facts = Facts.NONE;
        Speed speed = null;
        String port = "";
        try {
            for (Probe.Part part : Probe.Part.values()) {
                facts = facts.and(probe.inspect(part, deadline));
            }
            speed = probe.speed(deadline);
            if (!alone && facts.provider() == null) {
                facts = facts.and(Facts.failure("No network to other hosts can be used. The cure is given below."));
            } else if (!alone) {
                port = probe.listen(deadline);
            }
        } catch (Probe.Failure e) {
            facts = facts.and(failure(e));
        }
        return new Inspection(new Answer(facts, speed, List.of()), port);
    }

    /** @param ports gives that of another examiner's probe, by its rank */
    Answer follow(int pass, Order order, IntFunction<String> ports) throws InterruptedException {
        Deadline start = Deadline.in(Duration.ZERO);
        List<Reading> readings = new ArrayList<>();
        Speed speed = null;
        try {
            if (order.timeCore() && !failed) {
                speed = probe.speed(start.plus(budget.of(pass)));
            }
            int rounds = order.partners().size();
            for (int round = 0; round < rounds && !failed; round++) {
                int partner = order.partners().get(round);
                if (partner != NOBODY) {
                    String port = rank < partner ? ports.apply(partner) : null;
                    Deadline end = start.plus(budget.endOfRound(pass, round, rounds));
                    readings.add(
                            probe.link(pass * budget.mostRounds(1) + round, port, Duration.ofNanos(end.nanosLeft())));
                }
            }
            return new Answer(Facts.NONE, speed, readings);
        } catch (Probe.Failure e) {
            return new Answer(failure(e), speed, readings);
        }
    }

    private Facts failure(Probe.Failure cause) {
        failed = true;
        probe.close(); // so that its partners are refused, and need not wait
        return Facts.failure(String.valueOf(cause.getMessage()));
    }
}
