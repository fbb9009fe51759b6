package io.jmpi.core.watch;

import io.jmpi.ErrorClass;
import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.Context;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Notes;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link StuckSearch} for each {@link Closing} that lasts, and for any long wait where no launcher looks for
 * deadlocks. It acts on their findings, and answers other ranks' questions. Under the engine's lock, on the thread that ticks.
 */
final class Inquiries {
    private static final long CLOSING_PATIENCE_NANOS = 500_000_000;

    private static final long CLOSING_REPORT_SECONDS = 10;
    private static final long LONGEST_CLOSING_PAUSE_NANOS = 2_000_000_000;
    private static final long LONGEST_DEADLOCK_PAUSE_NANOS = 16_000_000_000L;
    private static final int MOST_RANKS_NAMED = 16;

    private final RankWatch watch;
    private final Engine engine;

    private final List<Notes.Note> questions = new ArrayList<>();

    /** For the present wait, which the rank's activity identifies. */
    private @Nullable StuckSearch deadlockSearch;

    private long deadlockActivity;
    private boolean deadlockReported;

    private final Map<Closing, Case> cases = new WeakHashMap<>();

    /** What is known of one close. */
    private static final class Case {
        final long since;

        @Nullable
        StuckSearch search;

        boolean reported;

        Case(long since) {
            this.since = since;
        }
    }

    Inquiries(RankWatch watch) {
        this.watch = watch;
        engine = watch.engine;
    }

    void onNote(Notes.Note note, long now) {
        long[] words = note.words();
        if (note.subject() == Subjects.QUESTION) {
            questions.add(note);
            return;
        }
        if (note.subject() == Subjects.ANSWER && deadlockSearch != null) {
            deadlockSearch.onAnswer(note.peer(), words, now);
        }
        for (Closing closing : watch.closings()) {
            StuckSearch search = searchOf(closing);
            if (note.subject() == Subjects.ANSWER && search != null) {
                search.onAnswer(note.peer(), words, now);
            } else if (note.subject() == Subjects.VERDICT && closing.space.id == words[0]) {
                String who = "rank " + words[1] + " of the world has not come to close it, and waits";
                fail(closing, who + (words[2] == 0 ? "" : " through other ranks") + " for this rank");
            }
        }
    }

    private @Nullable StuckSearch searchOf(Closing closing) {
        Case known = cases.get(closing);
        return known == null ? null : known.search;
    }

    /** Whether the search has found that the close, if it is in a deadlock, is not the one to throw. */
    boolean hasYielded(Closing closing) {
        StuckSearch search = searchOf(closing);
        return search != null && search.yields;
    }

    boolean isAsked() {
        return !questions.isEmpty();
    }

    void answer(Waits waits, OtherThreads.@Nullable Census census) {
        for (Notes.Note question : questions) {
            WaitReport report = WaitReport.of(watch, waits, question.words()[1], census);
            engine.protocol.notes.send(question.peer(), Subjects.ANSWER, report.encode(question.words()[0]));
        }
        questions.clear();
    }

    void watchClosings(long now) {
        for (Closing closing : watch.closings()) {
            Case known = cases.computeIfAbsent(closing, _ -> new Case(now));
            if (now - known.since > CLOSING_PATIENCE_NANOS) {
                search(closing, known, now);
            }
            if (!known.reported && now - known.since > TimeUnit.SECONDS.toNanos(CLOSING_REPORT_SECONDS)) {
                known.reported = true;
                watch.peers()
                        .warnWithState("has waited for " + CLOSING_REPORT_SECONDS + " s to close " + closing.what
                                + ", and goes on waiting");
            }
        }
    }

    private void search(Closing closing, Case known, long now) {
        StuckSearch.Goal goal =
                Context.of(closing).isClosing() ? StuckSearch.Goal.ABSENT_MEMBER : StuckSearch.Goal.OWN_WAIT;
        if (known.search == null || known.search.goal != goal) {
            known.search = new StuckSearch(watch, closing.space, goal, LONGEST_CLOSING_PAUSE_NANOS, now);
        }
        StuckSearch.Finding found = known.search.advance(now);
        if (found == null) {
            return;
        }
        int own = engine.protocol.rank;
        if (goal == StuckSearch.Goal.ABSENT_MEMBER && found.hasClosers()) {
            tellClosers(closing.space, found);
        } else if (goal == StuckSearch.Goal.OWN_WAIT
                && found.stuck().values().stream()
                        .anyMatch(report -> report.partners().get(own))) {
            fail(closing, "it needs ranks that wait for this one: " + ranksOf(found, own) + " of the world");
        } else {
            known.search.yields = true;
        }
    }

    /** Only the ranks that are waited for throw, since one of them may have an exception to bring to light. */
    private void tellClosers(MessageSpace context, StuckSearch.Finding found) {
        WaitReport absent = found.stuck().values().iterator().next();
        found.stuck().forEach((peer, report) -> {
            if (report.closing()) {
                long[] verdict = {
                    context.idOf(context.rankOf(peer)),
                    found.rank(),
                    absent.partners().get(peer) ? 0 : 1
                };
                engine.protocol.notes.send(peer, Subjects.VERDICT, verdict);
            }
        });
    }

    private static void fail(Closing closing, String why) {
        closing.fail(new Failure(ErrorClass.OTHER, -1, "cannot close " + closing.what + ": " + why).blamingPeer());
        closing.complete();
    }

    /** For a rank that has slept for a while. A close that may yet throw comes first, as it does under jmpiexec. */
    void watchForDeadlock(long now) {
        long activity = watch.activity();
        if (deadlockSearch == null || activity != deadlockActivity) {
            deadlockSearch = new StuckSearch(
                    watch, watch.home.world, StuckSearch.Goal.DEADLOCK, LONGEST_DEADLOCK_PAUSE_NANOS, now);
            deadlockActivity = activity;
            deadlockReported = false;
        }
        StuckSearch.Finding found = deadlockSearch.advance(now);
        if (found == null || found.stuck().values().stream().anyMatch(WaitReport::mayThrow)) {
            return;
        }
        String text = "deadlock: " + ranksOf(found, -1) + " of the world can only be woken by each other";
        if (found.stuck().values().stream().allMatch(WaitReport::alone)) {
            watch.peers().warnWithState("is in a " + text);
            String finding = new RankReport(engine).unbuffered ? ". " + RankState.COUNTS_ON_BUFFERING : "";
            engine.failForMistake(new Failure(ErrorClass.OTHER, -1, text + finding));
        } else if (!deadlockReported) {
            deadlockReported = true;
            watch.peers().warnWithState("is in a " + text + ". It goes on waiting, since another thread may yet send");
        }
    }

    private static String ranksOf(StuckSearch.Finding found, int leftOut) {
        List<Integer> ranks =
                found.stuck().keySet().stream().filter(rank -> rank != leftOut).toList();
        return ranks.stream()
                .limit(MOST_RANKS_NAMED)
                .map(String::valueOf)
                .collect(Collectors.joining(
                        ", ", ranks.size() == 1 ? "rank " : "ranks ", ranks.size() > MOST_RANKS_NAMED ? ", ..." : ""));
    }
}
