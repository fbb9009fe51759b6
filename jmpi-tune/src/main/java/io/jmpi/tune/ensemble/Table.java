package io.jmpi.tune.ensemble;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;

/** The results that all techniques share. */
final class Table {
    record Row(Point point, Score outcome) {}

    private static final Comparator<Score> BETTER_FIRST =
            Comparator.comparing(Score::status).thenComparingDouble(Score::cost);

    private final List<Row> ranked = new ArrayList<>();
    private final SequencedSet<Point> taken = new LinkedHashSet<>();

    /** Returns whether this is a new best. Of equal results, the earlier stays ahead. */
    boolean add(Point point, Score outcome) {
        taken.add(point);
        int place = ranked.size();
        while (place > 0 && BETTER_FIRST.compare(outcome, ranked.get(place - 1).outcome()) < 0) place--;
        ranked.add(place, new Row(point, outcome));
        return place == 0 && outcome.status() == Score.Status.FINISHED;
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
