package io.jmpi.tune.ensemble;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** The results that all techniques share. */
final class Table {
    record Row(Point point, Outcome outcome) {}

    private static final Comparator<Outcome> BETTER_FIRST =
            Comparator.comparing(Outcome::status).thenComparingDouble(Outcome::cost);

    private final List<Row> ranked = new ArrayList<>();
    private final SequencedSet<Point> taken = new LinkedHashSet<>();

    /** Returns whether this is a new best. Of equal results, the earlier stays ahead. */
    boolean add(Point point, Outcome outcome) {
        taken.add(point);
        int place = ranked.size();
        while (place > 0 && BETTER_FIRST.compare(outcome, ranked.get(place - 1).outcome()) < 0) place--;
        ranked.add(place, new Row(point, outcome));
        return place == 0 && outcome.status() == Outcome.Status.FINISHED;
    }

    /** The results, best first. */
    List<Row> ranked() {
        return ranked;
    }

    /** The points that were proposed, with a result or not. */
    SequencedSet<Point> taken() {
        return taken;
    }
}
