package io.jmpi.tests.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What all ranks do with one communicator: some work, and then agreements, of which a shrink is the last. */
final class Epoch {
    /** By member, its rank in the world. */
    final List<Integer> members;

    final List<Task> tasks = new ArrayList<>();
    final List<Agreement> agreements = new ArrayList<>();

    /** The ranks that have revoked the communicator. */
    final List<Integer> revokers = new ArrayList<>();

    /** The member that revokes it with no cause, or -1; and after how many tasks. */
    final int saboteur;

    final int sabotageTime;

    private final Stage stage;
    private final int successors;
    private final int sabotagePercent;
    private @Nullable Epoch next;

    Epoch(Stage stage, List<Integer> members, int successors, int sabotagePercent) {
        this.stage = stage;
        this.members = members;
        this.successors = successors;
        this.sabotagePercent = sabotagePercent;
        Run run = stage.run;
        boolean acknowledges = run.chance(60);
        for (int left = 1 + run.below(members.size() > 8 ? 2 : 4); left > 0; left--) {
            tasks.add(Tasks.any(stage, members.size(), tasks.size(), acknowledges));
        }
        saboteur = run.chance(sabotagePercent) ? run.below(members.size()) : -1;
        sabotageTime = run.below(tasks.size() + 1);
        boolean shrinks = successors > 0 || run.chance(40);
        for (int left = shrinks ? run.oneOf(0, 1, 1, 2) : run.oneOf(1, 1, 2); left > 0; left--) {
            agreements.add(new Agreement(false, members));
        }
        if (shrinks) {
            agreements.add(new Agreement(true, members));
        }
    }

    boolean isLast() {
        return successors == 0;
    }

    /** The first rank to return from the shrink plans what follows. */
    Epoch next(List<Integer> shrunken) {
        if (next == null) {
            next = new Epoch(stage, shrunken, successors - 1, sabotagePercent);
        }
        return next;
    }

    /** This one and those after it that any rank has reached. */
    List<Epoch> chain() {
        List<Epoch> all = new ArrayList<>(List.of(this));
        while (all.getLast().next != null) {
            all.add(Objects.requireNonNull(all.getLast().next));
        }
        return all;
    }
}
