package io.jmpi.tune.replay;

import io.jmpi.core.schedule.Step;
import io.jmpi.tune.simulation.Action;
import io.jmpi.tune.trace.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/**
 * How far each rank can go: up to its first wait for something that a cut-off rank never starts. It is found before any
 * replay, so that every configuration does the same work.
 */
final class Cut {
    private final List<Draft> drafts;
    private final int[] lengths;
    private long unanswered;

    Cut(Trace trace, List<Draft> drafts) {
        this.drafts = drafts;
        lengths = drafts.stream().mapToInt(draft -> draft.entries.size()).toArray();
        ArrayDeque<Meeting.Place> stops = new ArrayDeque<>();
        for (Draft draft : drafts) {
            for (Draft.Entry entry : draft.entries) {
                Meeting meeting = entry.meeting();
                if (meeting != null && !meeting.takesPlace() && !meeting.waits.isEmpty() && wasLost(meeting, trace)) {
                    callOff(meeting, stops);
                }
            }
        }
        while (!stops.isEmpty()) {
            Meeting.Place stop = stops.remove();
            while (lengths[stop.rank()] > stop.line()) {
                Draft.Entry entry = drafts.get(stop.rank()).entries.get(--lengths[stop.rank()]);
                if (entry.meeting() != null && entry.supplies()) {
                    entry.meeting().supplied--;
                    callOff(entry.meeting(), stops);
                }
            }
        }
        for (int rank = 0; rank < lengths.length; rank++) {
            for (Draft.Entry entry : kept(rank)) {
                if (entry.meeting() != null && !entry.supplies()) {
                    entry.meeting().received = true;
                }
            }
        }
    }

    private static boolean wasLost(Meeting meeting, Trace trace) {
        return meeting.suppliers.stream()
                .anyMatch(rank -> trace.ranks().get(rank).ending() != Trace.Ending.COMPLETE);
    }

    private static void callOff(Meeting meeting, ArrayDeque<Meeting.Place> stops) {
        stops.addAll(meeting.waits);
        meeting.waits.clear();
    }

    private List<Draft.Entry> kept(int rank) {
        return drafts.get(rank).entries.subList(0, lengths[rank]);
    }

    /** The recorded nanoseconds at which the rank had come this far. */
    long until(int rank) {
        return lengths[rank] == 0 ? 0 : kept(rank).getLast().until();
    }

    /** Leaves out what no other rank answers, but for sends, which then need no receive. Call it once for a rank. */
    List<Line> script(int rank) {
        List<Line> script = new ArrayList<>(lengths[rank]);
        for (Draft.Entry entry : kept(rank)) {
            Meeting meeting = entry.meeting();
            if (meeting != null && !meeting.takesPlace()) {
                unanswered++;
            } else if (meeting != null && !meeting.received && entry.line() instanceof Line.Fixed(Action.Send send)) {
                unanswered++;
                script.add(new Line.Fixed(new Action.Send(
                        send.request(),
                        send.context(),
                        send.peer(),
                        send.tag(),
                        send.bytes(),
                        Step.SendProtocol.READY,
                        List.of())));
            } else if (entry.line() instanceof Line line) {
                script.add(line);
            } else if (entry.line() instanceof HostDelays.Delay delay && delay.seconds() > 0) {
                script.add(new Line.Fixed(new Action.Compute(delay.seconds())));
            }
        }
        return script;
    }

    /** The operations without a counterpart in the scripts so far. */
    long unanswered() {
        return unanswered;
    }
}
