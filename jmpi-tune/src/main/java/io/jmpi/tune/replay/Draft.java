package io.jmpi.tune.replay;

import io.jmpi.core.schedule.Step;
import io.jmpi.tune.simulation.Action;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A rank's events as a script, before it is known which of them the other ranks answer. A call starts its operations
 * on entry and waits for them on return, so the threads of a rank merge into one script in their recorded order.
 */
final class Draft {
    /** {@code until} is the recorded time, in nanoseconds, at which the rank had done the line. */
    record Entry(DraftLine line, @Nullable Meeting meeting, long until) {
        boolean supplies() {
            return line instanceof Line.Planned || line instanceof Line.Fixed(Action.Send _);
        }
    }

    private record Moment(long time, int event, boolean isEntry) {}

    /** An operation that has started. It {@code needs} its meeting if it cannot end without it. */
    private record Open(int request, HostDelays.Kind kind, Meeting meeting, boolean needs) {}

    final List<Entry> entries = new ArrayList<>();
    final HostDelays delays = new HostDelays();

    private final int rank;
    private final List<Trace.Communicator> communicators;
    private final Meetings meetings;
    private final ToIntFunction<RecordedCall> numbering;
    private final Set<Long> cancelled = new HashSet<>();
    private final Map<Integer, Integer> ranksInComms = new HashMap<>();

    /** By the recorded request, or for a blocking call by the complement of its event's number. */
    private final Map<Long, List<Open>> open = new HashMap<>();

    private long now;
    private long unmodelled;

    Draft(Trace trace, int rank, List<Event> events, Meetings meetings, ToIntFunction<RecordedCall> numbering) {
        this.rank = rank;
        communicators = trace.communicators();
        this.meetings = meetings;
        this.numbering = numbering;
        List<Moment> moments = new ArrayList<>();
        for (int number = 0; number < events.size(); number++) {
            Event event = events.get(number);
            moments.add(new Moment(event.span().start(), number, true));
            moments.add(new Moment(event.span().end(), number, false));
            if (event instanceof Event.Wait wait && wait.cancelled()) {
                cancelled.add(wait.request());
            }
        }
        moments.sort(Comparator.comparingLong(Moment::time));
        for (Moment moment : moments) {
            if (moment.isEntry()) {
                computeUntil(moment.time());
                enter(events.get(moment.event()), ~moment.event());
            } else {
                leave(events.get(moment.event()), ~moment.event());
            }
        }
        computeUntil(trace.ranks().get(rank).end());
    }

    /** The nanoseconds in calls that keep their recorded time. */
    long unmodelled() {
        return unmodelled;
    }

    private void computeUntil(long time) {
        if (time > now) {
            Action compute = new Action.Compute((time - now) * 1e-9);
            now = time;
            add(new Line.Fixed(compute), null);
        }
    }

    private void enter(Event event, long blocking) {
        if (event.span().outcome() == Event.Outcome.THREW) {
            return;
        }
        if (event instanceof Event.PointToPoint call && (call.request() == 0 || !cancelled.contains(call.request()))) {
            transfer(call, call.request() == 0 ? blocking : call.request());
        } else if (event instanceof Event.CollectiveCall call) {
            List<Integer> members = communicators.get(call.comm()).members();
            int member = ranksInComms.computeIfAbsent(call.comm(), _ -> members.indexOf(rank));
            if (member < 0) {
                throw new IllegalArgumentException(
                        "the trace is damaged: rank " + rank + " uses a communicator that it is not in");
            }
            Meeting meeting = meetings.collective(call.comm(), members, member);
            var kind = new HostDelays.Kind(call.collective().label() + " " + call.root(), call.comm());
            int request = begin(call.request() == 0 ? blocking : call.request(), kind, meeting, true);
            meeting.enter(now, call.bytes() + sum(call.inputBytes()) + sum(call.outputBytes()));
            meeting.supplied++;
            add(new Line.Planned(request, numbering.applyAsInt(RecordedCall.of(call, member))), meeting);
        }
    }

    private void transfer(Event.PointToPoint call, long key) {
        Event.Message in = call.received();
        // A wildcard that remains belongs to a receive that got nothing.
        if (in != null && in.peer() != Event.Message.ANY && in.tag() != Event.Message.ANY) {
            Meeting meeting = meetings.message(call.comm(), in.peer(), rank, in.tag(), false);
            int request = begin(key, new HostDelays.Kind("receive", in.peer()), meeting, true);
            meeting.enter(now, 0);
            add(new Line.Fixed(new Action.Receive(request, call.comm(), in.peer(), in.tag())), meeting);
        }
        Event.Message out = call.sent();
        if (out != null) {
            Meeting meeting = meetings.message(call.comm(), rank, out.peer(), out.tag(), true);
            Step.SendProtocol protocol =
                    call.synchronous() ? Step.SendProtocol.SYNCHRONOUS : Step.SendProtocol.STANDARD;
            int request = begin(key, new HostDelays.Kind("send", out.peer()), meeting, false);
            meeting.enter(now, out.bytes());
            Action send =
                    new Action.Send(request, call.comm(), out.peer(), out.tag(), out.bytes(), protocol, List.of());
            meeting.supplied++;
            add(new Line.Fixed(send), meeting);
        }
    }

    private static long sum(List<Long> bytes) {
        return bytes.stream().mapToLong(Long::longValue).sum();
    }

    /** Returns a request for the operation on the next line. */
    private int begin(long key, HostDelays.Kind kind, Meeting meeting, boolean needs) {
        open.computeIfAbsent(key, _ -> new ArrayList<>(2)).add(new Open(entries.size(), kind, meeting, needs));
        return entries.size();
    }

    private void leave(Event event, long blocking) {
        long end = event.span().end();
        List<Open> ending = open.remove(event instanceof Event.Wait wait ? wait.request() : blocking);
        // A probe's wait falls to the receive that follows it.
        boolean keepsItsTime = event instanceof Event.Other
                ? !event.span().name().contains("probe")
                : event instanceof Event.Wait wait && wait.request() != 0 && ending == null;
        if (keepsItsTime) {
            unmodelled += Math.max(0, end - now);
            computeUntil(end);
        }
        long start = now;
        now = Math.max(now, end);
        for (Open operation : ending == null ? List.<Open>of() : ending) {
            if (operation.needs()) {
                operation.meeting().waits.add(new Meeting.Place(rank, entries.size()));
            }
            add(new Line.Fixed(new Action.Wait(operation.request())), null);
        }
        if (ending != null) {
            List<Meeting> awaited = ending.stream().map(Open::meeting).toList();
            add(delays.add(ending.getFirst().kind(), awaited, start, now), null);
        } else if (event instanceof Event.PointToPoint || event instanceof Event.CollectiveCall) {
            add(delays.add(new HostDelays.Kind(event.span().name(), 0), List.of(), start, now), null);
        }
    }

    private void add(DraftLine line, @Nullable Meeting meeting) {
        entries.add(new Entry(line, meeting, now));
    }
}
