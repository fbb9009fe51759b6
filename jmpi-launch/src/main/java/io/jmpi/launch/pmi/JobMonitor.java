package io.jmpi.launch.pmi;

import io.jmpi.core.bootstrap.JobState;
import io.jmpi.core.bootstrap.RankState;
import java.io.ByteArrayOutputStream;
import java.net.ProtocolException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * jmpiexec's extension of PMI. A jmpi rank says {@code jmpi_watch} when it starts, stalls and moves again. Only such a
 * rank is ever sent {@code jmpi_ask}, which it answers with {@code jmpi_text} pieces and a {@code jmpi_state}.
 */
public final class JobMonitor {
    private static final long ANSWER_NANOS = 1_000_000_000;
    private static final long BETWEEN_LOOKS_MILLIS = 1000;
    private static final int LONGEST_TEXT_BYTES = 3 * RankState.LONGEST_TEXT;

    /** Who is told of a deadlock. */
    public interface Alarm {
        void deadlocked(String report, boolean endsJob);
    }

    private final int size;
    private final Alarm alarm;
    private final Map<Integer, Consumer<String>> watched = new HashMap<>();
    private final Map<Integer, ByteArrayOutputStream> texts = new HashMap<>();
    private final SortedMap<Integer, RankState> answers = new TreeMap<>();
    private final BitSet finished = new BitSet();

    /** They count as finished too. */
    private final BitSet dead = new BitSet();

    private final BitSet stalled = new BitSet();

    /** Not asked again until they answer, so that a stopped rank's socket never fills. */
    private final BitSet asked = new BitSet();

    /** Held for a whole look, and taken before this object's monitor. */
    private final Object lookLock = new Object();

    private boolean investigating;
    private boolean reported;
    private boolean closed;

    public JobMonitor(int size, Alarm alarm) {
        this.size = size;
        this.alarm = alarm;
    }

    public synchronized boolean watchesAnyRank() {
        return !watched.isEmpty();
    }

    synchronized boolean watches(int rank) {
        return watched.containsKey(rank);
    }

    /** Reports no deadlock from now on. */
    public synchronized void close() {
        closed = true;
    }

    /** What each rank is doing. Gives up on the rest when no answer comes for a second. */
    public String report() throws InterruptedException {
        return look().describe();
    }

    /** A rank may be a script that runs one MPI program after another. */
    synchronized void setFinished(int rank, boolean isFinished) {
        watched.remove(rank);
        texts.remove(rank);
        answers.remove(rank);
        asked.clear(rank);
        finished.set(rank, isFinished || dead.get(rank));
        setStalled(rank, false);
        notifyAll();
    }

    synchronized void setDead(int rank) {
        dead.set(rank);
        setFinished(rank, true);
    }

    synchronized void onWatch(int rank, PmiRequest request, Consumer<String> reply) throws ProtocolException {
        if (!finished.get(rank)) {
            watched.put(rank, reply);
            setStalled(rank, Boolean.parseBoolean(request.text("stalled")));
        }
    }

    synchronized void onText(int rank, PmiRequest request) throws ProtocolException {
        ByteArrayOutputStream text = texts.computeIfAbsent(rank, _ -> new ByteArrayOutputStream());
        try {
            text.writeBytes(HexFormat.of().parseHex(request.text("hex")));
        } catch (IllegalArgumentException e) {
            throw request.refused("has no hex digits for hex");
        }
        if (text.size() > LONGEST_TEXT_BYTES) {
            texts.remove(rank);
            throw request.refused("makes a report longer than " + LONGEST_TEXT_BYTES + " bytes");
        }
    }

    synchronized void onState(int rank, PmiRequest request) throws ProtocolException {
        ByteArrayOutputStream text = texts.remove(rank);
        RankState state;
        try {
            List<Integer> awaited = new ArrayList<>();
            for (String peer : request.text("awaited").split(",", -1)) {
                if (!peer.isEmpty()) {
                    awaited.add(Integer.valueOf(peer));
                }
            }
            state = new RankState(
                    Boolean.parseBoolean(request.text("stalled")),
                    Long.parseLong(request.text("activity")),
                    Long.parseLong(request.text("balance")),
                    Boolean.parseBoolean(request.text("checked")),
                    Boolean.parseBoolean(request.text("threads")),
                    Boolean.parseBoolean(request.text("unbuffered")),
                    awaited,
                    text == null ? "" : text.toString(StandardCharsets.UTF_8));
        } catch (NumberFormatException e) {
            throw request.refused("has a field that is not a number");
        }
        if (asked.get(rank)) {
            asked.clear(rank);
            answers.put(rank, state);
            notifyAll();
        }
    }

    private void setStalled(int rank, boolean isStalled) {
        reported &= isStalled == stalled.get(rank);
        stalled.set(rank, isStalled);
        if (isSuspect() && !investigating) {
            investigating = true;
            Thread.ofPlatform().daemon().name("jmpiexec-deadlock").start(this::investigate);
        }
    }

    private boolean isSuspect() {
        return !closed && !reported && !stalled.isEmpty() && stalled.cardinality() + finished.cardinality() == size;
    }

    private synchronized boolean goesOn() {
        investigating = isSuspect();
        return investigating;
    }

    private synchronized boolean claimReport() {
        boolean due = isSuspect();
        reported |= due;
        return due;
    }

    private void investigate() {
        try {
            JobState earlier = look();
            while (goesOn()) {
                Thread.sleep(BETWEEN_LOOKS_MILLIS);
                JobState now = look();
                if (now.isDeadlockedSince(earlier) && claimReport()) {
                    alarm.deadlocked(now.describeDeadlock(), now.endsJob());
                }
                earlier = now;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private JobState look() throws InterruptedException {
        synchronized (lookLock) {
            // Outside the monitor, since a reply may wait for a link whose reader wants the monitor.
            for (Consumer<String> rank : beginLook()) {
                rank.accept("cmd=jmpi_ask");
            }
            return awaitAnswers();
        }
    }

    private synchronized List<Consumer<String>> beginLook() {
        answers.clear();
        List<Consumer<String>> toAsk = new ArrayList<>();
        for (var rank : watched.entrySet()) {
            if (!asked.get(rank.getKey())) {
                asked.set(rank.getKey());
                toAsk.add(rank.getValue());
            }
        }
        return toAsk;
    }

    private synchronized JobState awaitAnswers() throws InterruptedException {
        long deadline = System.nanoTime() + ANSWER_NANOS;
        for (int waiting = asked.cardinality(); waiting > 0 && deadline - System.nanoTime() > 0; ) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            if (asked.cardinality() < waiting) {
                // Ranks that outnumber the cores answer one after another.
                deadline = System.nanoTime() + ANSWER_NANOS;
            }
            waiting = asked.cardinality();
        }
        BitSet left = (BitSet) finished.clone();
        left.andNot(dead);
        return new JobState(size, new TreeMap<>(answers), left, (BitSet) dead.clone());
    }
}
