package io.jmpi.tune.trace;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.trace.Delays.Activity;
import io.jmpi.tune.trace.Delays.Delay;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds a trace's {@link Delays} in three passes: the longest calls, their latest partners, and what those were doing. */
final class DelayFinder {
    /** A rank's share in a message or a collective. All shares in one have the same key. One that {@code needsAll} cannot end before the others have begun. */
    private record Share(long key, Event.Span posted, Event.@Nullable Span completed, boolean needsAll) {}

    private static final Set<Collective> NEED_ALL =
            EnumSet.of(Collective.BARRIER, Collective.ALLREDUCE, Collective.ALLGATHER, Collective.ALLTOALL);

    private record Collected(int comm, Collective collective) {}

    private record ThreadOfRank(int rank, int thread) {}

    private static final class Waiter {
        final int rank;
        final long key;
        final Event.Span call;
        final boolean needsAll;

        @Nullable
        ThreadOfRank late;

        long until;

        @Nullable
        Activity activity;

        long activityNanos;

        Waiter(int rank, long key, Event.Span call, boolean needsAll) {
            this.needsAll = needsAll;
            this.rank = rank;
            this.key = key;
            this.call = call;
            until = call.start();
        }
    }

    private final Trace trace;

    DelayFinder(Trace trace) {
        this.trace = trace;
    }

    List<Delay> find() throws IOException {
        List<Waiter> waiters = longestCalls();
        findPartners(waiters);
        waiters.sort(Comparator.comparingLong(waiter -> waiter.call.start()));
        findActivities(waiters);

        List<Delay> delays = new ArrayList<>();
        for (Waiter waiter : waiters) {
            if (waiter.activity != null) {
                delays.add(new Delay(
                        waiter.rank,
                        waiter.call,
                        Math.min(waiter.until, waiter.call.end()) - waiter.call.start(),
                        waiter.activity));
            }
        }
        delays.sort(Comparator.comparingLong(Delay::nanos).reversed());
        Set<List<Object>> seen = new HashSet<>(); // a sendrecv has two partners
        return delays.stream()
                .filter(delay -> seen.add(List.of(delay.rank(), delay.call())))
                .toList();
    }

    private List<Waiter> longestCalls() throws IOException {
        PriorityQueue<Waiter> longest = new PriorityQueue<>(Comparator.comparingLong(waiter -> waiter.call.nanos()));
        for (Trace.Rank rank : trace.ranks()) {
            readShares(rank.rank(), share -> {
                if (share.completed != null) {
                    longest.add(new Waiter(rank.rank(), share.key, share.completed, share.needsAll));
                    if (longest.size() > Delays.MOST_CALLS) {
                        longest.remove();
                    }
                }
            });
        }
        return new ArrayList<>(longest);
    }

    /** A partner that came after the call had ended was not waited for, unless that is impossible and so the clocks differ. */
    private void findPartners(List<Waiter> waiters) throws IOException {
        Map<Long, List<Waiter>> byKey = waiters.stream().collect(Collectors.groupingBy(waiter -> waiter.key));
        for (Trace.Rank rank : trace.ranks()) {
            readShares(rank.rank(), share -> {
                long arrival = share.posted.start();
                for (Waiter waiter : byKey.getOrDefault(share.key, List.of())) {
                    if (waiter.rank != rank.rank()
                            && arrival > waiter.until
                            && (waiter.needsAll || arrival <= waiter.call.end())) {
                        waiter.until = arrival;
                        waiter.late = new ThreadOfRank(rank.rank(), share.posted.thread());
                    }
                }
            });
        }
    }

    /** The waiters are in the order of their starts. */
    private void findActivities(List<Waiter> waiters) throws IOException {
        Map<ThreadOfRank, Watch> watches = new HashMap<>();
        for (Waiter waiter : waiters) {
            if (waiter.late != null) {
                watches.computeIfAbsent(waiter.late, late -> new Watch(late.rank))
                        .coming
                        .add(waiter);
            }
        }
        for (int rank : watches.keySet().stream().map(ThreadOfRank::rank).collect(Collectors.toSet())) {
            trace.read(
                    rank,
                    event -> {
                        Watch watch =
                                watches.get(new ThreadOfRank(rank, event.span().thread()));
                        if (watch != null) {
                            watch.pass(event.span());
                        }
                    },
                    stretch -> {
                        Watch watch = watches.get(new ThreadOfRank(rank, stretch.thread()));
                        if (watch != null) {
                            watch.stretches.add(stretch);
                        }
                    });
        }
    }

    /** Follows one thread through the times in which others waited for it. */
    private static final class Watch {
        final int rank;
        final Deque<Waiter> coming = new ArrayDeque<>();
        final List<Waiter> waiting = new ArrayList<>();
        final List<Trace.Stretch> stretches = new ArrayList<>(); // since the last call began
        long lastEnd = Long.MIN_VALUE;

        Watch(int rank) {
            this.rank = rank;
        }

        void pass(Event.Span call) {
            while (!coming.isEmpty() && coming.getFirst().call.start() < call.end()) {
                waiting.add(coming.removeFirst());
            }
            for (Waiter waiter : waiting) {
                offer(waiter, true, call, lastEnd, call.start());
                offer(waiter, false, call, call.start(), call.end());
            }
            lastEnd = call.end();
            stretches.clear();
            waiting.removeIf(waiter -> waiter.until <= lastEnd);
        }

        private void offer(Waiter waiter, boolean computing, Event.Span call, long from, long to) {
            long start = Math.max(from, waiter.call.start());
            long end = Math.min(to, waiter.until);
            if (end - start > waiter.activityNanos) {
                waiter.activityNanos = end - start;
                String phase = computing ? mainPhase(start, end) : call.source().phase();
                waiter.activity = new Activity(
                        rank, computing, call.name(), phase, call.source().line());
            }
        }

        private String mainPhase(long start, long end) {
            Map<String, Long> nanos = new TreeMap<>(Map.of("", end - start));
            for (Trace.Stretch stretch : stretches) {
                long overlap = Math.max(0, Math.min(end, stretch.end()) - Math.max(start, stretch.start()));
                nanos.merge(stretch.phase(), overlap, Long::sum);
                nanos.merge("", -overlap, Long::sum);
            }
            return Collections.max(nanos.entrySet(), Map.Entry.comparingByValue())
                    .getKey();
        }
    }

    private void readShares(int rank, Consumer<Share> sink) throws IOException {
        MessageEnds messages = new MessageEnds(
                rank, end -> sink.accept(new Share(end.id(), end.posted(), end.completed(), !end.sends())));
        Map<Collected, Long> counts = new HashMap<>();
        Map<Long, Share> started = new HashMap<>();
        trace.read(rank, event -> {
            messages.add(event);
            Event.Span span = event.span();
            Event.Span returned = span.outcome() == Event.Outcome.RETURNED ? span : null;
            // Ranks may start persistent collectives in different orders, so the count does not pair those.
            if (event instanceof Event.CollectiveCall call && !span.name().endsWith("-start")) {
                long number = counts.merge(new Collected(call.comm(), call.collective()), 1L, Long::sum);
                long key =
                        MessageEnds.hash(call.comm(), call.collective().label().hashCode(), number);
                boolean needsAll = NEED_ALL.contains(call.collective())
                        && (call.bytes() > 0 || call.collective() == Collective.BARRIER);
                if (call.request() == 0) {
                    sink.accept(new Share(key, span, returned, needsAll));
                } else {
                    started.put(call.request(), new Share(key, span, null, needsAll));
                }
            } else if (event instanceof Event.Wait wait) {
                Share share = started.remove(wait.request());
                if (share != null) {
                    sink.accept(new Share(share.key, share.posted, returned, share.needsAll));
                }
            }
        });
        messages.finish();
        started.values().forEach(sink);
    }
}
