package io.jmpi.core.operation;

import io.jmpi.MpiException;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Region;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.BoardShape;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Sheet;
import io.jmpi.core.shm.SheetLender;
import io.jmpi.jni.Boards;
import io.jmpi.jni.Jni;
import io.jmpi.jni.SharedMemory;
import io.jmpi.spi.Failure;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one program at a time on a board: in the JNI library while that can, and else in its twin. It belongs to the call whose turn
 * it is in the {@link #queue}, or to a blocking call that has found the queue empty, and needs no lock.
 */
public final class BoardRunner {
    /** Each member has a table of all, and looks at all when it wakes them. */
    private static final int MOST_MEMBERS = 1024;

    /** About as long as a peer that is on its way takes; after that the engine's wait keeps other traffic moving. */
    private static final int SPINS = 128;

    public final Context context;
    public final Board board;
    public final BoardShape shape;
    public final BoardQueue queue = new BoardQueue();
    public final BoardWait wait;

    /** Whether the JNI library may run a call. It knows nothing of members that have left. */
    public boolean hasLibrary;

    // The present call.
    Object input = Memory.NOTHING;
    long inputOffset;
    Object output = Memory.NOTHING;
    long outputOffset;

    @Nullable
    MemorySegment scratch;

    @Nullable
    Reduction reduction;

    long wanted;

    @Nullable
    Failure failure;

    /** Whether this rank's posts may hold junk. */
    boolean spoiled;

    private final int[] ranks;
    private @Nullable BoardInterpreter twin;
    private @Nullable BoardProgram program;

    /** The signature of its posts until it has begun, and then {@link Boards#RESUME}. */
    private long given;

    /** Negative once the twin runs it. */
    private int operator;

    private @Nullable Failure absence;

    private BoardRunner(Context context, int[] ranks, Board board, BoardShape shape) {
        this.context = context;
        this.ranks = ranks;
        this.board = board;
        this.shape = shape;
        wait = new BoardWait(context, board);
        hasLibrary = board.address != 0;
    }

    /** Null unless the ranks on this host all have a sheet. {@code sheets} has each rank's of the communicator. */
    public static @Nullable BoardRunner of(Context context, Hosts hosts, Host host, int[] sheets) {
        int[] ranks = hosts.ranksOn(hosts.hostOf(context.rank()));
        if (ranks.length > MOST_MEMBERS || (ranks.length == 1 && hosts.count() > 1)) {
            return null;
        }
        int[] peers = new int[ranks.length];
        int[] numbers = new int[ranks.length];
        int[] caches = new int[ranks.length];
        int[] nodes = new int[ranks.length];
        int own = 0;
        for (int member = 0; member < ranks.length; member++) {
            numbers[member] = sheets[ranks[member]];
            if (numbers[member] == SheetLender.NONE) {
                return null;
            }
            peers[member] = context.peerOf(ranks[member]);
            caches[member] = host.localityOf(peers[member]).cache();
            nodes[member] = host.localityOf(peers[member]).node();
            own = ranks[member] == context.rank() ? member : own;
        }
        Board board = new Board(host, own, peers, numbers);
        return new BoardRunner(context, ranks, board, new BoardShape(board.postBytes, caches, nodes));
    }

    /** The member's rank in the communicator. */
    public int rankOf(int member) {
        return ranks[member];
    }

    /** The operator in the JNI library's terms, or -1 if that cannot run a call with these types. */
    public static int operatorFor(@Nullable Reduction reduction, long given, long wanted) {
        return !MessageTypes.agree(CallSignature.typeOf(given), CallSignature.typeOf(wanted))
                ? -1
                : reduction == null ? 0 : reduction.inLibrary();
    }

    /** Whether the JNI library can work on the base, if there is that library. */
    public static boolean isPinnable(Object base) {
        return Memory.nativeKind(base, 0, 0) >= 0 && Jni.pinsBriefly();
    }

    public void bind(
            Object in,
            long inOffset,
            Object out,
            long outOffset,
            @Nullable MemorySegment temporary,
            @Nullable Reduction operation) {
        input = in;
        inputOffset = inOffset;
        output = out;
        outputOffset = outOffset;
        scratch = temporary;
        reduction = operation;
    }

    /** After {@link #bind}. If the call has failed before, its posts only say so. */
    public void begin(BoardProgram next, long givenSignature, long wantedSignature, @Nullable Failure earlier) {
        program = next;
        given = givenSignature;
        wanted = wantedSignature;
        failure = earlier;
        spoiled = earlier != null;
        boolean possible = hasLibrary && !spoiled && isPinnable(input) && isPinnable(output);
        operator = possible ? operatorFor(reduction, given, wanted) : -1;
    }

    /** Runs the call as far as it can, and returns one of {@link BoardInterpreter}'s states. */
    @SuppressWarnings("ReferenceEquality")
    int proceed(int spinNanos, int lingerNanos) {
        BoardProgram running = Objects.requireNonNull(program);
        long start = given;
        given = Boards.RESUME;
        if (operator >= 0) {
            long result = Boards.run(
                    board.address,
                    running.address,
                    start,
                    wanted,
                    input == output ? operator | Boards.ONE_ARRAY : operator,
                    input == output ? null : input,
                    inputOffset,
                    output,
                    outputOffset,
                    scratch == null ? 0 : scratch.address(),
                    spinNanos,
                    lingerNanos);
            int state = result == SharedMemory.UNMET ? cursor(Sheet.STATE) : BoardInterpreter.FINISHED;
            if (state != BoardInterpreter.MISFIT) {
                return state;
            }
            operator = -1;
        } else if (start != Boards.RESUME) {
            twin().begin(running, start);
        }
        int state = twin().run(running);
        while (BoardInterpreter.awaits(state)
                && spinNanos + lingerNanos > 0
                && spinFor(state, spinNanos, lingerNanos)) {
            state = twin().run(running);
        }
        board.sleepers.wake();
        return state;
    }

    private boolean spinFor(int state, int spinNanos, int lingerNanos) {
        Region own = board.sheet(board.rank);
        Region theirs = board.sheet((int) own.getLong(Sheet.AWAITED_MEMBER));
        long round = own.getLong(Sheet.AWAITED_ROUND);
        long word = awaitedWord(state, round);
        if (board.address != 0) {
            return Boards.await(board.address, theirs.address(word), round, spinNanos, lingerNanos);
        }
        for (int spins = spinNanos > 0 ? SPINS : 0; spins > 0 && theirs.acquireLong(word) < round; spins--) {
            Thread.onSpinWait();
        }
        return theirs.acquireLong(word) >= round;
    }

    private static long awaitedWord(int state, long round) {
        return state == BoardInterpreter.AWAITS_POST ? Sheet.slot(round) : Sheet.READ;
    }

    private BoardInterpreter twin() {
        if (twin == null) {
            twin = new BoardInterpreter(this, board);
        }
        return twin;
    }

    private int cursor(long word) {
        return (int) board.load(board.rank, word);
    }

    /** The type of all that the call's posts may hold, having read what it has. */
    int heldType() {
        return CallSignature.typeOf(board.load(board.rank, Sheet.OWN_SIGNATURE));
    }

    /** For a call that has stopped: whether it is short, and has no more to post. */
    boolean onlyReads() {
        BoardProgram running = Objects.requireNonNull(program);
        return running.pieces == 1 && !running.countsVary && cursor(Sheet.MOVE) >= running.lastReads;
    }

    /** Aims the {@link #wait} at what has stopped the call. Once that is over, call {@link #afterWait}. */
    void prepareWait(int state) {
        int member = cursor(Sheet.AWAITED_MEMBER);
        if (state != BoardInterpreter.MISFIT) {
            long round = board.load(board.rank, Sheet.AWAITED_ROUND);
            wait.aim(member, ranks[member], awaitedWord(state, round), round);
            return;
        }
        wait.failForMisfit(member, ranks[member], wanted);
    }

    /** While the rank is sound and its calls are not barred, a wait fails only because its member has left. */
    void afterWait() {
        Failure why = wait.failure();
        if (why != null) {
            absence = why;
            hasLibrary = false;
            operator = -1;
            twin().absent.set(cursor(Sheet.AWAITED_MEMBER));
        }
    }

    void failForAbsence() {
        fail(Objects.requireNonNull(absence), true);
    }

    void fail(Failure why, boolean spoils) {
        failure = failure == null ? why : failure;
        spoiled |= spoils;
    }

    /** Forgets the buffers, and returns the call's failure. */
    @Nullable
    Failure end() {
        bind(Memory.NOTHING, 0, Memory.NOTHING, 0, null, null);
        return failure;
    }

    /** A barred call just stops. To go on past a living member would overwrite what that still reads. */
    private void endIfBarred(String name) {
        try {
            context.requireCalls(name);
        } catch (MpiException e) {
            end();
            throw e;
        }
    }

    /**
     * For a blocking call that has begun, without the lock: runs it to its end, and throws its failure.
     *
     * @param stopped whether the JNI library has run it as far as it could, so that the cursor says why
     */
    public void finish(String name, boolean stopped) {
        int state = stopped ? cursor(Sheet.STATE) : BoardInterpreter.PAUSED;
        if (stopped && state == BoardInterpreter.MISFIT) {
            operator = -1;
            state = BoardInterpreter.PAUSED;
        }
        given = stopped ? Boards.RESUME : given;
        for (;
                state != BoardInterpreter.FINISHED;
                state = proceed(context.engine.spinNanos(), context.engine.lingerNanos())) {
            if (state != BoardInterpreter.PAUSED) {
                prepareWait(state);
                wait.call = name;
                wait.origin = null;
                context.engine.run(wait);
                endIfBarred(name);
                afterWait();
            }
            context.engine.health.require(wait);
        }
        context.engine.health.require(wait); // see Host.vacate
        Failure why = end();
        if (why != null) {
            throw why.exception(name, context.rank());
        }
    }
}
