package io.jmpi.tune.ensemble;

import java.util.ArrayDeque;
import java.util.Deque;

/** Scores techniques by the area under the curve of their recent new bests, plus a bonus for the little used. */
public final class Bandit {
    private static final int WINDOW = 500;
    private static final double EXPLORATION = 0.05;

    private record Use(String technique, boolean newBest) {}

    private final Deque<Use> history = new ArrayDeque<>();

    public void add(String technique, boolean newBest) {
        if (history.size() == WINDOW) history.removeFirst();
        history.addLast(new Use(technique, newBest));
    }

    /** AUC + 0.05 sqrt(2 log2(H) / n), which is infinite for a technique that the window does not hold. */
    public double score(String technique) {
        int uses = 0;
        long area = 0;
        for (Use use : history) {
            if (!use.technique().equals(technique)) continue;
            uses++;
            if (use.newBest()) area += uses;
        }
        if (uses == 0) return Double.POSITIVE_INFINITY;
        double log2 = Math.log(history.size()) / Math.log(2);
        return 2.0 * area / (uses * (uses + 1.0)) + EXPLORATION * Math.sqrt(2 * log2 / uses);
    }
}
