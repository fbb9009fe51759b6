package io.jmpi.core.watch;

import io.jmpi.ErrorClass;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallLogs;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Notes;
import io.jmpi.spi.Failure;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the differences between ranks' collective calls that no message shows, because none is sent or none is received.
 * A rank that has waited in a collective for a while tells its latest calls to the ranks that it waits for and to its
 * {@linkplain CallLogs neighbours}. A rank that leaves tells its neighbours, and adds its totals. Of two that leave at once,
 * at least one reads the other's notes, since each sends before it says goodbye and reads after. Under the engine's lock.
 */
final class CallComparison {
    /** A leaving rank names the calls of so many communicators. The totals cover all. */
    private static final int CONTEXTS_AT_LEAVING = 8;

    private static final int MOST_KEPT_NOTES = 256;

    // A note of recent calls starts with the receiver's id of the context, the sender's rank there, and the occasion.
    private static final int ID = 0;
    private static final int MEMBER = 1;
    private static final int OCCASION = 2;
    private static final int FIRST_NUMBER = 3;
    private static final int CALLS = 4;

    private static final int WAITING = 0;
    private static final int LEAVING = 1;

    private static final String[] ASPECTS = {
        "numbers", "kinds", "roots", "operators", "types", "counts", "numbers of persistent starts"
    };
    private static final ErrorClass[] ERRORS = {
        ErrorClass.OTHER,
        ErrorClass.OTHER,
        ErrorClass.ROOT,
        ErrorClass.OP,
        ErrorClass.TYPE,
        ErrorClass.COUNT,
        ErrorClass.OTHER
    };

    /** The ranks whose finishing has failed a collective here. That error has said that they made fewer calls. */
    final BitSet missed = new BitSet();

    private final RankWatch watch;
    private final Engine engine;
    /** The latest note from each rank of each context, while it names a call that this rank has not made. */
    private final LinkedHashMap<Long, long[]> recent = new LinkedHashMap<>();
    /** Of the neighbours that have left, by their ranks in the world. */
    private final Map<Integer, long[]> totals = new HashMap<>();

    private final Map<CallLog, Sighting> sightings = new WeakHashMap<>();

    /** A log's count when the rank was last seen waiting, since when it has had that, and its count when it last told. */
    private static final class Sighting {
        long count;
        long since;
        long told;
    }

    CallComparison(RankWatch watch) {
        this.watch = watch;
        engine = watch.engine;
    }

    /** For a context on which a collective is found pending: whether it is time to tell of it. */
    boolean isOverdue(Context context, long now) {
        CallLog log = context.callsIfAny();
        if (log == null) {
            return false;
        }
        Sighting seen = sightingOf(log);
        long count = log.count();
        if (count != seen.count) {
            seen.count = count;
            seen.since = now;
        }
        return count != seen.told && now - seen.since > CallLog.PATIENCE_NANOS;
    }

    private Sighting sightingOf(CallLog log) {
        return sightings.computeIfAbsent(log, _ -> new Sighting());
    }

    /** Tells these ranks of the context, and its neighbours. */
    void tellOfWait(Context context, BitSet members) {
        sightingOf(context.calls()).told = context.calls().count();
        for (int neighbour : CallLogs.neighboursIn(context)) {
            members.set(neighbour);
        }
        members.clear(context.rank());
        for (int member = members.nextSetBit(0); member >= 0; member = members.nextSetBit(member + 1)) {
            tell(context, member, WAITING);
        }
    }

    private void tell(Context context, int member, int occasion) {
        long[] head = {context.idOf(member), context.rank(), occasion};
        engine.protocol.notes.send(
                context.peerOf(member),
                Subjects.RECENT_CALLS,
                head,
                context.calls().recent());
    }

    void onNote(Notes.Note note) {
        long[] words = note.words();
        if (note.subject() == Subjects.CALL_TOTALS) {
            totals.put(note.peer(), words);
            return;
        }
        recent.putLast(words[ID] << 32 | words[MEMBER], words);
        if (recent.size() > MOST_KEPT_NOTES) {
            recent.pollFirstEntry();
        }
    }

    boolean keepsNotes() {
        return !recent.isEmpty();
    }

    /** Compares the notes with the calls that this rank has made by now. */
    void compare() {
        for (var notes = recent.values().iterator(); notes.hasNext() && engine.health.isSound(); ) {
            long[] note = notes.next();
            Context context = watch.home.callLogs.find(note[ID]);
            if (context != null && context.whyNoCalls() != null) {
                notes.remove();
            } else if (context != null) {
                long[] own = context.calls().recent();
                Failure difference = difference(context, own, note);
                if (difference != null) {
                    if (note[OCCASION] == WAITING && engine.closer() == null) {
                        tell(context, (int) note[MEMBER], LEAVING); // this rank may make no call for long
                    }
                    engine.failForMistake(difference);
                } else if (own[0] + own.length / 2 >= endOf(note)) {
                    notes.remove();
                }
            }
        }
    }

    private static long endOf(long[] note) {
        return note[FIRST_NUMBER] + (note.length - CALLS) / 2;
    }

    private static @Nullable Failure difference(Context context, long[] own, long[] note) {
        long end = Math.min(own[0] + own.length / 2, endOf(note));
        for (long number = Math.max(own[0], note[FIRST_NUMBER]); number < end; number++) {
            int here = 1 + 2 * (int) (number - own[0]);
            int there = CALLS + 2 * (int) (number - note[FIRST_NUMBER]);
            if (own[here] == note[there] && own[here + 1] == note[there + 1]) {
                continue;
            }
            Failure why = CallSignature.difference(
                    context.rank(), own[here], own[here + 1], (int) note[MEMBER], note[there], note[there + 1]);
            if (why != null) {
                return new Failure(why.errorClass(), -1, why.detail() + placeOf(context, number));
            }
        }
        return null;
    }

    private static String placeOf(Context context, long number) {
        return ", as collective " + (number + 1)
                + RankReport.communicator(context.id).substring(1);
    }

    /** Before the rank says goodbye. A rank that has made no call says so too, since silence proves nothing. */
    void tellOfLeaving() {
        for (Context context : watch.home.callLogs.firstAndLast(CONTEXTS_AT_LEAVING)) {
            for (int neighbour : CallLogs.neighboursIn(context)) {
                if (context.calls().count() > 0 && context.whyNoCalls() == null) {
                    tell(context, neighbour, LEAVING);
                }
            }
        }
        if (watch.survival.hasCutCallsShort()) {
            return;
        }
        for (var each : watch.home.callLogs.totals().entrySet()) {
            engine.protocol.notes.send(each.getKey(), Subjects.CALL_TOTALS, each.getValue());
        }
    }

    /** After the rank has said goodbye. A neighbour whose notes are not here has this rank's. */
    void conclude() {
        watch.readNotes(0);
        compare();
        for (long[] note : recent.values()) {
            Context context = watch.home.callLogs.find(note[ID]);
            long made = context == null ? 0 : context.calls().count();
            if (context != null
                    && !missed.get(context.peerOf((int) note[MEMBER]))
                    && made >= note[FIRST_NUMBER]
                    && made < endOf(note)) {
                long call = note[CALLS + 2 * (int) (made - note[FIRST_NUMBER])];
                fail(
                        CallLog.CALLS,
                        "rank " + note[MEMBER] + " called " + CallSignature.nameOf(call) + placeOf(context, made)
                                + ", but rank " + context.rank() + " finished after " + made);
            }
        }
        if (watch.survival.hasCutCallsShort()) {
            return;
        }
        Map<Integer, long[]> own = watch.home.callLogs.totals();
        long[] none = new long[CallLog.TOTALS];
        for (var theirs : totals.entrySet()) {
            compareTotals(theirs.getKey(), own.getOrDefault(theirs.getKey(), none), theirs.getValue());
        }
    }

    private void compareTotals(int peer, long[] own, long[] theirs) {
        int aspect = Arrays.mismatch(own, theirs);
        int rank = engine.protocol.rank;
        if (aspect == CallLog.CALLS && !missed.get(peer)) {
            String made = " of the world made " + own[aspect] + " beside rank " + peer;
            fail(aspect, "rank " + rank + made + ", which made " + theirs[aspect]);
        } else if (aspect >= 0 && aspect != CallLog.CALLS) {
            fail(aspect, "in some call of ranks " + rank + " and " + peer + " of the world; jmpiexec --check names it");
        }
    }

    private void fail(int aspect, String detail) {
        String what = ASPECTS[aspect] + (aspect <= CallLog.KINDS ? " of collectives" : "");
        Failure why = new Failure(ERRORS[aspect], -1, "the ranks' " + what + " differ: " + detail);
        // A peer that made fewer calls may have been unwinding.
        engine.failForMistake(aspect == CallLog.CALLS ? why.blamingPeer() : why);
    }
}
