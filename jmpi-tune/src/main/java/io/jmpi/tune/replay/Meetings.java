package io.jmpi.tune.replay;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Pairs the n-th send of an envelope with its n-th receive, and the n-th collectives of a communicator's members. */
final class Meetings {
    private record Envelope(int comm, int source, int target, int tag) {
        // A record's own hash collides heavily on pairs of small numbers.
        @Override
        public int hashCode() {
            return ((comm * 1_000_003 + tag) * 1_000_003 + source) * 1_000_003 + target;
        }
    }

    /** Meetings in order, and how many of them each party has come to. */
    private static final class Series {
        private final List<Integer> suppliers;
        private final List<Meeting> meetings = new ArrayList<>(1);
        private final int[] reached;

        Series(List<Integer> suppliers, int parties) {
            this.suppliers = suppliers;
            reached = new int[parties];
        }

        Meeting next(int party) {
            if (reached[party] == meetings.size()) {
                meetings.add(new Meeting(suppliers));
            }
            return meetings.get(reached[party]++);
        }
    }

    private final Map<Envelope, Series> messages = new HashMap<>();
    private final Map<Integer, Series> collectives = new HashMap<>();

    Meeting message(int comm, int source, int target, int tag, boolean isSend) {
        return messages.computeIfAbsent(new Envelope(comm, source, target, tag), _ -> new Series(List.of(source), 2))
                .next(isSend ? 0 : 1);
    }

    Meeting collective(int comm, List<Integer> members, int member) {
        return collectives
                .computeIfAbsent(comm, _ -> new Series(members, members.size()))
                .next(member);
    }
}
