package io.jmpi.core.shm;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.core.memory.Region;
import io.jmpi.jni.Jni;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One rank's shared memory, as any rank of the host sees it. Its size does not depend on the number of ranks.
 *
 * <pre>| identity | doorbell | processors | transfer cells | marks | the world's sheet | inbox | lanes | further sheets |</pre>
 *
 * <p>Further sheets are room in the file, which takes memory only as they are added.
 */
public final class Mailbox {
    static final int CELLS = 256;

    /** For all wide sheets, and over a thousand narrow ones. */
    static final long SHEET_ROOM = 28 << 20;

    private static final long JOB_KEY = 0;
    private static final long OWNER_ADDRESS = 8;
    private static final long PID = 16;
    private static final long LANES_TAKEN = 20;
    private static final long LEFT = 24;
    private static final long NOTICE_GIVEN = 28;
    private static final long PROCESS_NAMESPACE = 32;
    private static final long PROCESS = 40;
    private static final long DIED = 44;
    private static final long LANES = 48;
    private static final long CACHE = 52;
    private static final long NODE = 56;
    private static final long QUOTA_COUNT = 60;
    private static final long QUOTAS = 64;
    private static final int MOST_QUOTAS = 8;
    private static final long DOORBELL = 128;
    private static final long PROCESSORS = 512;
    private static final int PROCESSOR_BYTES = 512;
    private static final long FIRST_CELL = 1024;
    private static final long WRITING_TO = FIRST_CELL + (long) CELLS * RingLayout.LINE;
    private static final long EXCLUDED = WRITING_TO + 128;
    static final long WORLD_SHEET = pages(EXCLUDED + RingLayout.LINE);
    private static final long INBOX = WORLD_SHEET + Sheet.bytes(true);

    final boolean library;

    private final MemorySegment memory;
    private final Region words;
    private final Doorbell doorbell;
    private final int lanes;
    private final Region worldSheet;

    /** By number. Without a file, they are allocated one by one. */
    private final Map<Integer, Region> sheets = new ConcurrentHashMap<>();

    // The owner's, under the monitor of its lender.
    private @Nullable SheetFile file;
    private long nextSheet;

    /** With the JNI {@code library}, the primitives on this mailbox run there, and else in Java. */
    Mailbox(MemorySegment memory, int lanes, boolean library) {
        this.lanes = lanes;
        nextSheet = pages(bytes(lanes));
        worldSheet = new Region(memory.asSlice(WORLD_SHEET, Sheet.bytes(true)), library);
        this.memory = memory;
        this.library = library;
        words = new Region(memory, library);
        doorbell = new Doorbell(memory.asSlice(DOORBELL, Doorbell.BYTES), library);
    }

    /** A mailbox that only threads of this JVM reach. */
    public static Mailbox inProcess(int lanes) {
        return new Mailbox(Arena.ofAuto().allocate(bytes(lanes), 128), lanes, false);
    }

    /** One that its owner has described. */
    static Mailbox ofPeer(MemorySegment memory, boolean library) {
        return new Mailbox(memory, memory.get(JAVA_INT, LANES), library);
    }

    private static long pages(long bytes) {
        return Math.ceilDiv(bytes, Sheet.DATA) * Sheet.DATA;
    }

    /** Without further sheets. */
    static long bytes(int lanes) {
        return INBOX + (lanes + 1) * RingLayout.RING_BYTES;
    }

    /** Called by the owner before any peer looks. The pid is 0 if the owner lacks the JNI library. */
    void describeOwner(long jobKey, int pid, BitSet processors) {
        memory.set(JAVA_LONG, JOB_KEY, jobKey);
        memory.set(JAVA_LONG, OWNER_ADDRESS, memory.address());
        memory.set(JAVA_INT, PID, pid);
        memory.set(JAVA_INT, LANES, lanes);
        byte[] mask = processors.get(0, PROCESSOR_BYTES * 8).toByteArray();
        MemorySegment.copy(MemorySegment.ofArray(mask), 0, memory, PROCESSORS, mask.length);
    }

    /** Lets the ranks of the same PID namespace, which is never 0, watch the owner's process. */
    void describeProcess(long namespace, int process) {
        memory.set(JAVA_LONG, PROCESS_NAMESPACE, namespace);
        memory.set(JAVA_INT, PROCESS, process);
    }

    /** Also before any peer looks. */
    public void describeLocality(Locality locality) {
        memory.set(JAVA_INT, CACHE, locality.cache());
        memory.set(JAVA_INT, NODE, locality.node());
    }

    Locality locality() {
        return new Locality(memory.get(JAVA_INT, CACHE), memory.get(JAVA_INT, NODE));
    }

    void describeQuotas(List<CpuQuota> quotas) {
        int count = Math.min(quotas.size(), MOST_QUOTAS);
        memory.set(JAVA_INT, QUOTA_COUNT, count);
        for (int i = 0; i < count; i++) {
            memory.set(JAVA_INT, QUOTAS + 8L * i, quotas.get(i).group());
            memory.set(JAVA_INT, QUOTAS + 8L * i + 4, quotas.get(i).millis());
        }
    }

    CpuQuota[] quotas() {
        CpuQuota[] quotas = new CpuQuota[memory.get(JAVA_INT, QUOTA_COUNT)];
        for (int i = 0; i < quotas.length; i++) {
            quotas[i] = new CpuQuota(memory.get(JAVA_INT, QUOTAS + 8L * i), memory.get(JAVA_INT, QUOTAS + 8L * i + 4));
        }
        return quotas;
    }

    long processNamespace() {
        return memory.get(JAVA_LONG, PROCESS_NAMESPACE);
    }

    int process() {
        return memory.get(JAVA_INT, PROCESS);
    }

    /** Only once the owner can write to no mailbox any more. */
    void markDead() {
        words.getAndSetInt(DIED, 1);
    }

    boolean hasDied() {
        return words.acquireInt(DIED) != 0;
    }

    /** Tells the owner, which may still run, that the other ranks have given it up. */
    void markExcluded() {
        words.releaseInt(EXCLUDED, 1);
    }

    boolean isExcluded() {
        return words.acquireInt(EXCLUDED) != 0;
    }

    /** The owner's call, around a write to the peer's inbox: see {@link InboxRepair}. -1 is nobody. */
    void setWritingTo(int peer) {
        words.releaseInt(WRITING_TO, peer + 1);
    }

    boolean isWritingTo(int peer) {
        return words.acquireInt(WRITING_TO) == peer + 1;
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
        return lanes;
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

    Region sheet(int number) {
        Region sheet = number == SheetLender.WORLD ? worldSheet : sheets.get(number);
        if (sheet == null) {
            sheet = new Region(memory.asSlice(Sheet.offsetOf(number), Sheet.bytes(Sheet.isWide(number))), library);
            sheets.put(number, sheet);
        }
        return sheet;
    }

    void growThrough(SheetFile own) {
        file = own;
    }

    /** The owner's call. Returns the number of a new sheet, or {@link SheetLender#NONE}. */
    int addSheet(boolean wide) {
        long bytes = Sheet.bytes(wide);
        int number = Sheet.number(nextSheet, wide);
        if (nextSheet + bytes > bytes(lanes) + SHEET_ROOM || (file != null && !file.reserve(nextSheet, bytes, wide))) {
            return SheetLender.NONE;
        } else if (file == null) {
            sheets.put(number, new Region(Arena.ofAuto().allocate(bytes, 128)));
        }
        nextSheet += bytes;
        return number;
    }

    /** The owner's call. It gets no further sheet. */
    void close() {
        if (file != null) {
            file.close();
        }
    }

    /** Frees the file at once. Its addresses stay valid for late calls, until the collector takes this object. */
    void unmap() {
        if (library && memory.isMapped()) {
            Jni.blank(memory.address(), memory.byteSize());
        }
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
