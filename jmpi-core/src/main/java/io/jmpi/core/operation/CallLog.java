package io.jmpi.core.operation;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The collective calls that a rank has made on one communicator. It numbers them, keeps the latest and a hash of all for
 * ranks to compare, and keeps a second thread out. The thread that has {@linkplain #tryEnter entered} writes it without the
 * engine's lock, and publishes each call by a release store of the count.
 */
public final class CallLog {
    /** A rank that has waited this long in a collective tells others of its latest calls. */
    public static final long PATIENCE_NANOS = 500_000_000;

    /** Above the tags of the calls themselves, for the notes of a checked job. */
    public static final int NOTE_TAG = Integer.MAX_VALUE;

    static final int MOST_RECENT = 128;

    // What totals() has, in the order in which a difference is looked for.
    public static final int CALLS = 0;
    public static final int KINDS = 1;
    static final int ROOTS = 2;
    static final int OPERATORS = 3;
    static final int TYPES = 4;
    static final int AMOUNTS = 5;
    static final int STARTS = 6;
    public static final int TOTALS = 7;

    private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

    /** Persistent calls, which may outlive any number of others, have the tags from here up to that. */
    private static final int FIRST_PERSISTENT_TAG = 1 << 30;

    /** Whether this rank has begun to close the window or file whose communicator this is. */
    volatile boolean closing;

    /** Some ranks of an intercommunicator know only the kind of a call, so its totals have no more. */
    boolean kindsOnly;

    private final AtomicInteger entered = new AtomicInteger();
    private final AtomicLong count = new AtomicLong();

    /** The call word and amount of each call. It grows, and then is a ring. */
    private long[] recent = new long[8];

    /** The writer's own copy of the count. */
    private long number;

    private int persistentCalls;
    /**
     * An aspect's total is the sum of its values, each times a hash of its call's number. So a run of equal calls only adds up
     * those hashes, its {@code weight}, and joins the totals when it ends.
     */
    private final long[] totals = new long[TOTALS];

    private long runCall;
    private long runAmount;
    private long weight;
    /** Under the engine's lock. Ranks may start persistent calls in any order, so this is a plain sum. */
    private long starts;

    CallLog() {}

    boolean tryEnter() {
        return entered.compareAndSet(0, 1);
    }

    public void leave() {
        entered.lazySet(0);
    }

    /** Takes a call in the form of {@link CallSignature}, and returns the tag of its messages. */
    public int add(long call, long amount, boolean persistent) {
        if (call != runCall || amount != runAmount || 2 * number == recent.length) {
            startRun(call, amount);
        }
        int at = 2 * (int) (number & (MOST_RECENT - 1));
        recent[at] = call;
        recent[at + 1] = amount;
        long hash = (number + 1) * GOLDEN;
        weight += (hash ^ hash >>> 29) | 1;
        int tag = (int) number & (FIRST_PERSISTENT_TAG - 1);
        count.lazySet(++number);
        return persistent ? nextPersistentTag() : tag;
    }

    private int nextPersistentTag() {
        return FIRST_PERSISTENT_TAG + Math.floorMod(persistentCalls++, NOTE_TAG - FIRST_PERSISTENT_TAG);
    }

    private void startRun(long call, long amount) {
        if (2 * number == recent.length && number < MOST_RECENT) {
            recent = Arrays.copyOf(recent, 2 * recent.length);
        }
        addRunTo(totals);
        runCall = call;
        runAmount = amount;
        weight = 0;
    }

    private void addRunTo(long[] sums) {
        sums[KINDS] += weight * mix(CallSignature.kindAndModeOf(runCall));
        if (!kindsOnly) {
            int operator = CallSignature.operatorOf(runCall);
            sums[ROOTS] += weight * mix(CallSignature.rootOf(runCall));
            sums[OPERATORS] += weight * mix(operator);
            sums[TYPES] += weight * mix(operator == 0 ? 0 : CallSignature.exactTypeOf(runCall));
            sums[AMOUNTS] += weight * mix(runAmount);
        }
    }

    private static long mix(long value) {
        long hash = (value + 1) * GOLDEN;
        return (hash ^ hash >>> 29) * GOLDEN;
    }

    /** Under the engine's lock, at each start of a call with this tag. */
    void onStart(int tag) {
        if (tag >= FIRST_PERSISTENT_TAG) {
            starts += mix(tag);
        }
    }

    public long count() {
        return count.get();
    }

    /** Adds to totals that are equal on ranks that made the same calls. No thread may be in a call. */
    void addTo(long[] sums) {
        for (int aspect = 0; aspect < TOTALS; aspect++) {
            sums[aspect] += totals[aspect];
        }
        addRunTo(sums);
        sums[CALLS] += count.get();
        sums[STARTS] += starts;
    }

    /** From any thread: the number of the first call that is still known, and then the words of it and all later ones. */
    public long[] recent() {
        long end = count.get();
        long[] ring = recent.clone();
        VarHandle.acquireFence();
        // The writer may have been overwriting one call more than it had counted.
        long first = Math.clamp(count.get() + 1 - MOST_RECENT, 0, end);
        long[] calls = new long[1 + 2 * (int) (end - first)];
        calls[0] = first;
        for (long each = first; each < end; each++) {
            System.arraycopy(ring, 2 * (int) (each & (MOST_RECENT - 1)), calls, 1 + 2 * (int) (each - first), 2);
        }
        return calls;
    }
}
