package io.jmpi.core.bootstrap;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.StringJoiner;

/**
 * One look at all ranks of a job.
 *
 * @param answers by rank; a rank that is neither here, nor finished, nor dead did not answer
 */
public record JobState(int size, SortedMap<Integer, RankState> answers, BitSet finished, BitSet died) {
    private static final int MOST_RANKS_SHOWN = 64;

    /**
     * Whether every rank was blocked, finished or dead at both looks and did nothing in between, with no frame on its way.
     * The ranks answer at different times, so one look proves nothing.
     */
    public boolean isDeadlockedSince(JobState earlier) {
        if (answers.isEmpty() || answers.size() + ended().cardinality() < size || !ended().equals(earlier.ended())) {
            return false;
        }
        long inFlight = 0;
        for (var answer : answers.entrySet()) {
            RankState now = answer.getValue();
            RankState before = earlier.answers.get(answer.getKey());
            if (before == null || !before.stalled() || !now.stalled() || before.activity() != now.activity()) {
                return false;
            }
            inFlight += now.frameBalance();
        }
        return inFlight == 0;
    }

    /** Whether a deadlock should end the job. */
    public boolean endsJob() {
        return answers.values().stream().anyMatch(RankState::checked)
                || answers.values().stream().noneMatch(RankState::hasOtherThreads);
    }

    public String describeDeadlock() {
        StringBuilder text =
                new StringBuilder("deadlock: every rank is blocked or finished, and nothing is in flight\n");
        List<Integer> cycle = cycle();
        if (!cycle.isEmpty()) {
            StringJoiner chain = new StringJoiner(" -> ", "cycle: ", " -> rank " + cycle.getFirst() + "\n");
            cycle.stream().limit(MOST_RANKS_SHOWN).forEach(rank -> chain.add("rank " + rank));
            if (cycle.size() > MOST_RANKS_SHOWN) {
                chain.add("(" + (cycle.size() - MOST_RANKS_SHOWN) + " more)");
            }
            text.append(chain);
        }
        text.append(describe(cycle));
        if (answers.values().stream().anyMatch(RankState::unbuffered)) {
            text.append(RankState.COUNTS_ON_BUFFERING).append(".\n");
        }
        if (!endsJob()) {
            text.append(
                    "The job goes on, since a rank has another thread, which may yet send. With jmpi.check=on (jmpiexec --check) it ends.\n");
        }
        return text.toString();
    }

    public String describe() {
        // In a large job, the few ranks that are not blocked are the ones that the others wait for.
        List<Integer> busy = new ArrayList<>(answers.keySet());
        busy.removeIf(
                rank -> answers.size() <= MOST_RANKS_SHOWN || stateOf(rank).stalled());
        return describe(busy);
    }

    private String describe(List<Integer> first) {
        Set<Integer> order = new LinkedHashSet<>(first);
        order.addAll(answers.keySet());
        StringBuilder text = new StringBuilder();
        order.stream()
                .limit(MOST_RANKS_SHOWN)
                .sorted()
                .forEach(rank ->
                        text.append("rank " + rank + ":\n").append(stateOf(rank).text()));
        if (order.size() > MOST_RANKS_SHOWN) {
            text.append((order.size() - MOST_RANKS_SHOWN) + " more ranks answered, and are not shown\n");
        }
        BitSet silent = new BitSet();
        silent.set(0, size);
        silent.andNot(ended());
        answers.keySet().forEach(silent::clear);
        return text
                + line(finished, "finished")
                + line(died, "died")
                + line(silent, "no answer (not started, stopped, or not a jmpi program)");
    }

    private BitSet ended() {
        BitSet ended = (BitSet) finished.clone();
        ended.or(died);
        return ended;
    }

    private RankState stateOf(int rank) {
        return Objects.requireNonNull(answers.get(rank));
    }

    private static String line(BitSet ranks, String what) {
        StringJoiner runs = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", ": " + what + "\n");
        for (int from = ranks.nextSetBit(0); from >= 0; ) {
            int end = ranks.nextClearBit(from);
            runs.add(end == from + 1 ? Integer.toString(from) : from + "-" + (end - 1));
            from = ranks.nextSetBit(end);
        }
        return runs.setEmptyValue("").toString();
    }

    /** Drops the ranks that wait for no remaining rank. From any that is left, every path leads into a cycle. */
    private List<Integer> cycle() {
        BitSet remaining = new BitSet();
        answers.keySet().forEach(remaining::set);
        for (int before = -1; before != remaining.cardinality(); ) {
            before = remaining.cardinality();
            for (int rank : answers.keySet()) {
                if (next(rank, remaining) < 0) {
                    remaining.clear(rank);
                }
            }
        }
        List<Integer> path = new ArrayList<>();
        for (int rank = remaining.nextSetBit(0); rank >= 0; rank = next(rank, remaining)) {
            int seen = path.indexOf(rank);
            if (seen >= 0) {
                return path.subList(seen, path.size());
            }
            path.add(rank);
        }
        return List.of();
    }

    private int next(int rank, BitSet among) {
        for (int peer : stateOf(rank).awaited()) {
            if (peer >= 0 && among.get(peer)) {
                return peer;
            }
        }
        return -1;
    }
}
