package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.bootstrap.RankState;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link StuckSearch} for each {@link Closing} that lasts, and for any long wait where no launcher looks for
 * deadlocks. It acts on their findings, and answers other ranks' questions. Under the engine's lock, on the thread that ticks.
 */
final class Inquiries {
    static final long WAIT_PATIENCE_NANOS = 2_000_000_000;

    private static final long CLOSING_PATIENCE_NANOS = 500_000_000;

    private static final long CLOSING_REPORT_SECONDS = 10;
    private static final long LONGEST_CLOSING_PAUSE_NANOS = 2_000_000_000;
    private static final long LONGEST_DEADLOCK_PAUSE_NANOS = 16_000_000_000L;
    private static final int MOST_RANKS_NAMED = 16;

    private final Engine engine;
    private final Lookout lookout;
    private final List<Notes.Note> questions = new ArrayList<>();

    /** For the present wait, which the rank's activity identifies. */
    private @Nullable StuckSearch deadlockSearch;

    private long deadlockActivity;
    private boolean deadlockReported;

    Inquiries(Engine engine, Lookout lookout) {
        this.engine = engine;
        this.lookout = lookout;
    }

    void onNote(Notes.Note note, long now) {
        long[] words = note.words();
        if (note.subject() == Notes.QUESTION) {
            questions.add(note);
            return;
        }
        if (note.subject() == Notes.ANSWER && deadlockSearch != null) {
            deadlockSearch.onAnswer(note.peer(), words, now);
        }
        for (Closing closing : closings()) {
            if (note.subject() == Notes.ANSWER && closing.search != null) {
                closing.search.onAnswer(note.peer(), words, now);
            } else if (note.subject() == Notes.VERDICT && closing.context.id == words[0]) {
                String who = "rank " + words[1] + " of the world has not come to close it, and waits";
                fail(closing, who + (words[2] == 0 ? "" : " through other ranks") + " for this rank");
            }
        }
    }

    private List<Closing> closings() {
        List<Closing> all = new ArrayList<>();
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            if (wait.operation() instanceof Closing closing && !closing.isOver()) {
                all.add(closing);
            }
        }
        return all;
    }

    boolean isAsked() {
        return !questions.isEmpty();
    }

    void answer(Waits waits, OtherThreads.@Nullable Census census) {
        for (Notes.Note question : questions) {
            WaitReport report = WaitReport.of(engine, waits, question.words()[1], census);
            engine.notes.send(question.peer(), Notes.ANSWER, report.encode(question.words()[0]));
        }
        questions.clear();
    }

    void watchClosings(long now) {
        for (Closing closing : closings()) {
            if (now - closing.since > CLOSING_PATIENCE_NANOS) {
                search(closing, now);
            }
            if (!closing.reported && now - closing.since > TimeUnit.SECONDS.toNanos(CLOSING_REPORT_SECONDS)) {
                closing.reported = true;
                lookout.warnWithState("has waited for " + CLOSING_REPORT_SECONDS + " s to close " + closing.what
                        + ", and goes on waiting");
            }
        }
    }

    private void search(Closing closing, long now) {
        StuckSearch.Goal goal = closing.needsAllMembers() ? StuckSearch.Goal.ABSENT_MEMBER : StuckSearch.Goal.OWN_WAIT;
        if (closing.search == null || closing.search.goal != goal) {
            closing.search = new StuckSearch(closing.context, goal, LONGEST_CLOSING_PAUSE_NANOS, now);
        }
        StuckSearch.Finding found = closing.search.advance(now);
        if (found == null) {
            return;
        }
        int own = engine.world().rank();
        if (goal == StuckSearch.Goal.ABSENT_MEMBER && found.hasClosers()) {
            tellClosers(closing.context, found);
        } else if (goal == StuckSearch.Goal.OWN_WAIT
                && found.stuck().values().stream()
                        .anyMatch(report -> report.partners().get(own))) {
            fail(closing, "it needs ranks that wait for this one: " + ranksOf(found, own) + " of the world");
        } else {
            closing.search.yields = true;
        }
    }

    /** Only the ranks that are waited for throw, since one of them may have an exception to bring to light. */
    private void tellClosers(Context context, StuckSearch.Finding found) {
        WaitReport absent = found.stuck().values().iterator().next();
        found.stuck().forEach((peer, report) -> {
            if (report.closing()) {
                long[] verdict = {
                    context.idOf(context.rankOf(peer)),
                    found.rank(),
                    absent.partners().get(peer) ? 0 : 1
                };
                engine.notes.send(peer, Notes.VERDICT, verdict);
            }
        });
    }

    private static void fail(Closing closing, String why) {
        closing.fail(new Failure(ErrorClass.OTHER, -1, "cannot close " + closing.what + ": " + why));
        closing.complete();
    }

    /** For a rank that has slept for a while. A close that may yet throw comes first, as it does under jmpiexec. */
    void watchForDeadlock(long now) {
        long activity = Watch.activityOf(engine);
        if (deadlockSearch == null || activity != deadlockActivity) {
            deadlockSearch =
                    new StuckSearch(engine.world(), StuckSearch.Goal.DEADLOCK, LONGEST_DEADLOCK_PAUSE_NANOS, now);
            deadlockActivity = activity;
            deadlockReported = false;
        }
        StuckSearch.Finding found = deadlockSearch.advance(now);
        if (found == null || found.stuck().values().stream().anyMatch(WaitReport::mayThrow)) {
            return;
        }
        String text = "deadlock: " + ranksOf(found, -1) + " of the world can only be woken by each other";
        if (found.stuck().values().stream().allMatch(WaitReport::alone)) {
            lookout.warnWithState("is in a " + text);
            String finding = new RankReport(engine).unbuffered ? ". " + RankState.COUNTS_ON_BUFFERING : "";
            engine.failForMistake(new Failure(ErrorClass.OTHER, -1, text + finding));
        } else if (!deadlockReported) {
            deadlockReported = true;
            lookout.warnWithState("is in a " + text + ". It goes on waiting, since another thread may yet send");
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
