package io.jmpi.tests.simulation;

import io.jmpi.core.operation.Context;
import io.jmpi.core.recovery.BallotView;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Follows the ranks through their agreements, by their calls and their ballots, and has them die at chosen steps. */
final class Marksman implements Wiretap {
    /** A rank is at the step of a ballot when it is about to send one. */
    static final List<String> STEPS = List.of("entry", "offer", "proposal", "holding", "decided", "return", "view");

    /** Beside the root, only a rank in the middle of a deep tree comes to these, so they get aims of their own. */
    private static final List<String> PARENTS_STEPS = List.of("proposal", "decided");

    private static final int RANKS_FOR_THREE_LEVELS = 6;

    private final Run run;
    private final Fate fate;
    private final List<Aim> aims = new ArrayList<>();
    private final Map<Seat, Agreement> agreements = new HashMap<>();

    /** How a rank's ballots name an agreement. */
    private record Seat(int rank, int id, long sequence) {}

    private static final class Aim {
        final String target;

        /** How often a rank gets past it first. */
        int passes;

        Aim(String target, int passes) {
            this.target = target;
            this.passes = passes;
        }
    }

    Marksman(Run run, Fate fate, int deaths, int ranks) {
        this.run = run;
        this.fate = fate;
        // Deaths that come close together make one change of view run into the next.
        String call = run.oneOf(List.of("agree", "shrink"));
        for (int i = 0; i < deaths; i++) {
            if (ranks >= RANKS_FOR_THREE_LEVELS && run.chance(25)) {
                aims.add(new Aim(target(false, run.oneOf(PARENTS_STEPS), call), run.below(2)));
                continue;
            }
            String step = i > 0 && run.chance(40) ? "view" : run.oneOf(STEPS.subList(0, STEPS.indexOf("view")));
            boolean root = rootReaches(step) && run.chance(50);
            boolean rare = root || PARENTS_STEPS.contains(step);
            aims.add(new Aim(target(root, step, call), run.chance(30) ? 0 : run.below(rare ? 3 : ranks)));
        }
    }

    /** The root sends nothing upwards. */
    static boolean rootReaches(String step) {
        return !step.equals("offer") && !step.equals("holding");
    }

    static String target(boolean root, String step, String call) {
        return (root ? "the root" : "a rank") + " dies at the " + step + " of " + call;
    }

    void beforeCall(int rank, Agreement agreement, Context context) {
        agreements.put(new Seat(rank, context.id, context.agreements), agreement);
        pass(rank, agreement, "entry", 0);
    }

    void afterCall(int rank, Agreement agreement) {
        pass(rank, agreement, "return", 0);
    }

    @Override
    public void beforeBallot(int rank, int peer, BallotView ballot) {
        pass(rank, agreementOf(rank, ballot), ballot.step().name().toLowerCase(Locale.ROOT), ballot.root());
    }

    @Override
    public void afterBallot(int rank, int peer, BallotView ballot) {
        run.record(rank, ballot.step().name(), peer, ballot.sequence());
        agreementOf(rank, ballot).rounds.count(rank, peer, ballot.step());
    }

    private Agreement agreementOf(int rank, BallotView ballot) {
        return Objects.requireNonNull(
                agreements.get(new Seat(rank, ballot.senderId(), ballot.sequence())),
                () -> "rank " + rank + " sent a ballot of an agreement that it has not begun");
    }

    private void pass(int rank, Agreement agreement, String step, int rootMember) {
        if (aims.isEmpty() || !fate.mayDie(rank)) {
            return;
        }
        String place = target(agreement.members.get(rootMember) == rank, step, agreement.name());
        for (Aim aim : aims) {
            if (aim.target.equals(place) && aim.passes-- == 0) {
                aims.remove(aim);
                run.record(rank, place, -1, 0);
                fate.doom(rank);
                return;
            }
        }
    }
}
