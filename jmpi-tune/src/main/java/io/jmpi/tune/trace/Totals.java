package io.jmpi.tune.trace;

import io.jmpi.core.schedule.Collective;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Adds up the events of a trace for its {@link Summary}. */
final class Totals {
    private record Use(Collective collective, int commSize, long sizeClass) {}

    private static final class Tally {
        long count;
        long bytes;
        long nanos;
        long longest;

        void add(long moreBytes, long moreNanos) {
            count++;
            bytes += moreBytes;
            nanos += moreNanos;
        }
    }

    private final Trace trace;
    private final Tally pointToPoint = new Tally();
    private final Map<Long, Tally> sizes = new TreeMap<>();
    private final Map<String, Tally> operations = new TreeMap<>();
    private final Map<Use, Tally> uses = new TreeMap<>(Comparator.comparing(Use::collective)
            .thenComparingInt(Use::commSize)
            .thenComparingLong(Use::sizeClass));

    // Of the rank that is being read.
    private final Map<Integer, Tally> sentTo = new TreeMap<>();
    private final Map<Long, Tally> pendingCollectives = new HashMap<>();
    /** By thread: the time of its latest call, with all parts so far. */
    private final Map<Integer, Long> callNanos = new HashMap<>();

    private long inCalls;
    private long waiting;

    Totals(Trace trace) {
        this.trace = trace;
    }

    Summary sum() throws IOException {
        List<Summary.Pair> pairs = new ArrayList<>();
        List<Summary.RankTime> times = new ArrayList<>();
        for (Trace.Rank rank : trace.ranks()) {
            sentTo.clear();
            pendingCollectives.clear();
            inCalls = 0;
            waiting = 0;
            trace.read(rank.rank(), this::add);
            sentTo.forEach((to, sum) -> pairs.add(new Summary.Pair(rank.rank(), to, sum.count, sum.bytes)));
            times.add(new Summary.RankTime(rank.rank(), rank.end() - rank.start(), inCalls, waiting));
        }
        List<Summary.Size> bySize = new ArrayList<>();
        sizes.forEach((size, sum) -> bySize.add(new Summary.Size(size, sum.count, sum.bytes)));
        List<Summary.CollectiveUse> byUse = new ArrayList<>();
        uses.forEach((use, sum) -> byUse.add(new Summary.CollectiveUse(
                use.collective(), use.commSize(), use.sizeClass(), sum.count, sum.bytes, sum.nanos)));
        List<Summary.Operation> byName = new ArrayList<>();
        operations.forEach(
                (name, sum) -> byName.add(new Summary.Operation(name, sum.count, sum.bytes, sum.nanos, sum.longest)));
        byName.sort(Comparator.comparingLong(Summary.Operation::nanos).reversed());
        return new Summary(
                List.copyOf(pairs),
                new Summary.Traffic(pointToPoint.count, pointToPoint.bytes),
                List.copyOf(bySize),
                List.copyOf(byUse),
                List.copyOf(byName),
                List.copyOf(times));
    }

    private void add(Event event) {
        long nanos = event.span().nanos();
        long bytes = 0;
        boolean blocks = true;
        switch (event) {
            case Event.PointToPoint call -> {
                bytes = addMessages(call);
                blocks = call.request() == 0;
            }
            case Event.CollectiveCall call -> {
                bytes = addCollective(call);
                blocks = call.request() == 0;
            }
            case Event.Wait wait -> {
                bytes = wait.received() == null ? 0 : wait.received().bytes();
                Tally use = pendingCollectives.remove(wait.request());
                if (use != null) {
                    use.nanos += nanos;
                }
            }
            case Event.Other other -> blocks = other.request() == 0;
        }
        addOperation(event.span(), bytes);
        inCalls += nanos;
        waiting += blocks ? nanos : 0;
    }

    private void addOperation(Event.Span span, long bytes) {
        boolean continues = span.source().part() == Event.Part.LATER;
        Tally operation = tally(operations, span.name());
        operation.count += continues && operation.count > 0 ? 0 : 1;
        operation.bytes += bytes;
        operation.nanos += span.nanos();
        long whole = callNanos.merge(span.thread(), span.nanos(), (earlier, now) -> continues ? earlier + now : now);
        operation.longest = Math.max(operation.longest, whole);
    }

    private long addMessages(Event.PointToPoint call) {
        long bytes = 0;
        Event.Message sent = call.sent();
        if (sent != null && call.span().outcome() != Event.Outcome.THREW) {
            bytes = sent.bytes();
            addSent(sent.peer(), bytes);
            if (call.span().source().part() == Event.Part.WHOLE) {
                pointToPoint.add(bytes, 0);
            }
        }
        Event.Message received = call.received();
        boolean arrived = call.request() == 0 && call.span().outcome() == Event.Outcome.RETURNED;
        return received != null && arrived ? bytes + received.bytes() : bytes;
    }

    private void addSent(int peer, long bytes) {
        tally(sentTo, peer).add(bytes, 0);
        tally(sizes, Summary.sizeClass(bytes)).add(bytes, 0);
    }

    private long addCollective(Event.CollectiveCall call) {
        List<Integer> members = trace.communicators().get(call.comm()).members();
        int size = members.size();
        if (call.span().name().contains("neighbor")) {
            for (int member = 0; member < call.inputBytes().size(); member++) {
                if (call.inputBytes().get(member) > 0) {
                    addSent(members.get(member), call.inputBytes().get(member));
                }
            }
            return call.inputBytes().stream().mapToLong(Long::longValue).sum();
        }
        List<Long> blocks = call.inputBytes().isEmpty() ? call.outputBytes() : call.inputBytes();
        long bytes = blocks.isEmpty()
                ? call.bytes()
                : blocks.stream().mapToLong(Long::longValue).sum();
        long block = blocks.isEmpty() ? bytes : Math.ceilDiv(bytes, blocks.size());
        Tally use = tally(uses, new Use(call.collective(), size, Summary.sizeClass(block)));
        use.add(bytes, call.span().nanos());
        if (call.request() != 0) {
            pendingCollectives.put(call.request(), use);
        }
        return bytes;
    }

    private static <K> Tally tally(Map<K, Tally> tallies, K key) {
        return tallies.computeIfAbsent(key, _ -> new Tally());
    }
}
