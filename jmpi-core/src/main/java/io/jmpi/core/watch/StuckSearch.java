package io.jmpi.core.watch;

import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.ProgressThread;
import io.jmpi.core.protocol.MessageSpace;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out, with no launcher's help, whether a rank is <em>stuck</em>: it sleeps, so does every rank that could wake it, and
 * so on, with no frame on its way between them. It asks those ranks for {@link WaitReport}s, in rounds. They answer at
 * different times, so a finding counts only if the next round finds the same ranks, and none has stirred. Under the
 * engine's lock, on the thread that ticks.
 */
final class StuckSearch {
    /** What is looked for. */
    enum Goal {
        /** A member of a context that has not come to its closing. Each that has looks at those up to the next that has. */
        ABSENT_MEMBER,
        /** This rank. */
        OWN_WAIT,
        /** The same, but if a lower rank is among those that are stuck, it is left to that one. */
        DEADLOCK
    }

    private static final long FIRST_PAUSE_NANOS = 250_000_000;
    private static final long ANSWER_NANOS = 2_000_000_000;

    /** One rank that is awake settles a question, so only a few are asked at a time. */
    private static final int QUESTIONS_AT_ONCE = 8;

    final Goal goal;

    private final RankWatch watch;
    private final Engine engine;
    private final MessageSpace context;
    private final long longestPauseNanos;
    private final Map<Integer, WaitReport> reports = new HashMap<>();
    /** The ranks that owe an answer, and are not asked again, so that a stopped rank's queue never fills. */
    private final Map<Integer, Long> owing = new HashMap<>();

    /** The number of the present round, or 0 between rounds. */
    private long round;

    private long nextTime;
    private long pauseNanos = FIRST_PAUSE_NANOS;
    private boolean waitsForAnswer;
    private boolean hadSuspects;
    private @Nullable Finding unconfirmed;

    /** Whether the last round found that a deadlock, if there is one, is none for this search's owner to end. */
    boolean yields;

    /** {@code stuck} has the reports of {@code rank} and of all that could wake it, nearest first. */
    record Finding(int rank, Map<Integer, WaitReport> stuck) {
        boolean repeats(Finding earlier) {
            return rank == earlier.rank && activities().equals(earlier.activities());
        }

        private Map<Integer, Long> activities() {
            Map<Integer, Long> activities = new HashMap<>();
            stuck.forEach((peer, report) -> activities.put(peer, report.activity()));
            return activities;
        }

        boolean hasClosers() {
            return stuck.values().stream().anyMatch(WaitReport::closing);
        }
    }

    StuckSearch(RankWatch watch, MessageSpace context, Goal goal, long longestPauseNanos, long now) {
        this.watch = watch;
        engine = watch.engine;
        this.context = context;
        this.goal = goal;
        this.longestPauseNanos = longestPauseNanos;
        nextTime = now;
    }

    void onAnswer(int peer, long[] words, long now) {
        if (owing.remove(peer, words[0]) && words[0] == round) {
            reports.put(peer, WaitReport.decode(words));
            nextTime = now + ANSWER_NANOS;
        }
    }

    /** Goes on with the answers that have come, and returns a finding once it is confirmed. */
    @Nullable
    Finding advance(long now) {
        if (round == 0) {
            if (now - nextTime < 0) {
                return null;
            }
            round = watch.newRound();
            reports.clear();
            nextTime = now + ANSWER_NANOS;
        }
        waitsForAnswer = false;
        hadSuspects = goal != Goal.ABSENT_MEMBER;
        Finding found = goal == Goal.ABSENT_MEMBER ? findAbsentMember() : findStuck(engine.protocol.rank);
        if (found == null && waitsForAnswer && now - nextTime < 0) {
            return null;
        }
        boolean confirmed = found != null && unconfirmed != null && found.repeats(unconfirmed);
        unconfirmed = confirmed ? null : found;
        yields = !hadSuspects || (yields && found != null);
        round = 0;
        pauseNanos = Math.min(longestPauseNanos, 2 * pauseNanos);
        nextTime = now + (unconfirmed != null && !yields ? ProgressThread.TICK_NANOS : pauseNanos);
        return confirmed ? found : null;
    }

    private @Nullable Finding findAbsentMember() {
        Finding first = null;
        int credit = 1;
        for (int step = 1; step < context.size() && credit > 0; step++) {
            int peer = context.peerOf((context.rank() + step) % context.size());
            if (watch.departures().left.get(peer)
                    || peer >= engine.protocol.worldSize) { // another job numbers its peers otherwise
                continue;
            }
            WaitReport report = reportOf(peer);
            credit += report == null && isAwaited(peer) ? -1 : 1;
            hadSuspects |= report == null || !report.arrived();
            if (report != null && report.closing()) {
                break;
            }
            Finding found = report == null || report.arrived() ? null : findStuck(peer);
            if (found != null && found.hasClosers()) {
                return found;
            }
            first = first == null ? found : first;
        }
        return waitsForAnswer ? null : first;
    }

    private @Nullable Finding findStuck(int start) {
        Map<Integer, WaitReport> stuck = new LinkedHashMap<>();
        BitSet seen = new BitSet();
        BitSet unknown = new BitSet();
        ArrayDeque<Integer> next = new ArrayDeque<>();
        seen.set(start);
        for (Integer rank = start; rank != null; rank = next.poll()) {
            WaitReport report = reports.get(rank);
            if ((goal == Goal.DEADLOCK && rank < start) || (report != null && !report.asleep())) {
                return null;
            } else if (report == null) {
                unknown.set(rank);
                continue;
            }
            stuck.put(rank, report);
            report.partners().stream().filter(partner -> !seen.get(partner)).forEach(next::add);
            seen.or(report.partners());
        }
        unknown.stream().limit(QUESTIONS_AT_ONCE).forEach(this::reportOf);
        return unknown.isEmpty() && isQuiet(stuck) ? new Finding(start, stuck) : null;
    }

    private static boolean isQuiet(Map<Integer, WaitReport> stuck) {
        for (var each : stuck.entrySet()) {
            WaitReport report = each.getValue();
            for (int partner : report.partners().stream().toArray()) {
                WaitReport other = stuck.get(partner);
                if (other == null || !report.isQuietWith(each.getKey(), partner, other)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Null if it has not come. A rank that never answered an earlier round counts as awake, and is not waited for. */
    private @Nullable WaitReport reportOf(int peer) {
        WaitReport report = reports.get(peer);
        if (report == null && owing.putIfAbsent(peer, round) == null) {
            int member = goal == Goal.ABSENT_MEMBER ? context.rankOf(peer) : -1;
            long id = member < 0 ? WaitReport.NO_CONTEXT : context.idOf(member);
            engine.protocol.notes.send(peer, Subjects.QUESTION, new long[] {round, id});
        }
        waitsForAnswer |= report == null && isAwaited(peer);
        return report;
    }

    private boolean isAwaited(int peer) {
        return owing.getOrDefault(peer, 0L) == round;
    }
}
