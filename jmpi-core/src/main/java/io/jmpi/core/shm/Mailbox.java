package io.jmpi.core.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.core.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * One rank's shared memory, as any rank of the host sees it. Its size does not depend on the number of ranks.
 *
 * <pre>| identity | doorbell | processors | transfer cells | board sheets | inbox | lanes |</pre>
 */
public final class Mailbox {
    static final int CELLS = 256;
    static final int SHEETS = 16;

    private static final long JOB_KEY = 0;
    private static final long OWNER_ADDRESS = 8;
    private static final long PID = 16;
    private static final long LANES_TAKEN = 20;
    private static final long LEFT = 24;
    private static final long NOTICE_GIVEN = 28;
    private static final long PROCESS_NAMESPACE = 32;
    private static final long PROCESS = 40;
    private static final long DIED = 44;
    private static final long DOORBELL = 128;
    private static final long PROCESSORS = 512;
    private static final int PROCESSOR_BYTES = 512;
    private static final long FIRST_CELL = 1024;
    private static final long FIRST_SHEET = FIRST_CELL + (long) CELLS * RingLayout.LINE;
    private static final long INBOX = FIRST_SHEET + SHEETS * Board.SHEET_BYTES;

    final boolean library;

    private final MemorySegment memory;
    private final Region words;
    private final Doorbell doorbell;

    /** With the JNI {@code library}, the primitives on this mailbox run there, and else in Java. */
    Mailbox(MemorySegment memory, boolean library) {
        this.memory = memory;
        this.library = library;
        words = new Region(memory, library);
        doorbell = new Doorbell(memory.asSlice(DOORBELL, Doorbell.BYTES), library);
    }

    /** A mailbox that only threads of this JVM reach.  */
    public static Mailbox inProcess(int lanes) {
        return new Mailbox(Arena.ofAuto().allocate(bytes(lanes), 128), false);
    }

    static long bytes(int lanes) {
        return INBOX + (lanes + 1) * RingLayout.RING_BYTES;
    }

    /** Called by the owner before any peer looks. The pid is 0 if the owner lacks the JNI library. */
    void describeOwner(long jobKey, int pid, BitSet processors) {
        memory.set(JAVA_LONG, JOB_KEY, jobKey);
        memory.set(JAVA_LONG, OWNER_ADDRESS, memory.address());
        memory.set(JAVA_INT, PID, pid);
        byte[] mask = processors.get(0, PROCESSOR_BYTES * 8).toByteArray();
        MemorySegment.copy(MemorySegment.ofArray(mask), 0, memory, PROCESSORS, mask.length);
    }

    /** Lets the ranks of the same PID namespace, which is never 0, watch the owner's process. */
    void describeProcess(long namespace, int process) {
        memory.set(JAVA_LONG, PROCESS_NAMESPACE, namespace);
        memory.set(JAVA_INT, PROCESS, process);
    }

    long processNamespace() {
        return memory.get(JAVA_LONG, PROCESS_NAMESPACE);
    }

    int process() {
        return memory.get(JAVA_INT, PROCESS);
    }

    void markDead() {
        words.getAndSetInt(DIED, 1);
    }

    boolean hasDied() {
        return words.acquireInt(DIED) != 0;
    }

    long jobKey() {
        return memory.get(JAVA_LONG, JOB_KEY);
    }

    /** Where the job key is in the owner's address space. */
    long jobKeyAddress() {
        return memory.get(JAVA_LONG, OWNER_ADDRESS) + JOB_KEY;
    }

    int pid() {
        return memory.get(JAVA_INT, PID);
    }

    /** The processors on which the owner may run. */
    BitSet processors() {
        return BitSet.valueOf(memory.asSlice(PROCESSORS, PROCESSOR_BYTES).toArray(JAVA_LONG));
    }

    Doorbell doorbell() {
        return doorbell;
    }

    int lanes() {
        return (int) ((memory.byteSize() - INBOX) / RingLayout.RING_BYTES) - 1;
    }

    Region region() {
        return words;
    }

    /** Where a ring starts in the {@link #region}. Ring 0 is the inbox, and the lanes follow. */
    static long ringOffset(int ring) {
        return INBOX + ring * RingLayout.RING_BYTES;
    }

    /** Takes a lane for good. Returns -1 if none is left. */
    int takeLane() {
        int lane = words.getAndAddInt(LANES_TAKEN, 1);
        return lane < lanes() ? lane : -1;
    }

    TransferCell cell(int index) {
        return new TransferCell(memory.asSlice(FIRST_CELL + (long) index * RingLayout.LINE, RingLayout.LINE));
    }

    static long sheetOffset(int number) {
        return FIRST_SHEET + number * Board.SHEET_BYTES;
    }

    void markLeft() {
        words.getAndSetInt(LEFT, 1);
    }

    boolean hasLeft() {
        return words.acquireInt(LEFT) != 0;
    }

    /** True for the first caller of all ranks. */
    boolean claimNotice() {
        return words.getAndSetInt(NOTICE_GIVEN, 1) == 0;
    }
}
