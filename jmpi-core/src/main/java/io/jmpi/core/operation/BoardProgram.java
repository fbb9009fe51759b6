package io.jmpi.core.operation;

import io.jmpi.core.memory.Region;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Rounds;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sheet;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * {@link Rounds} in bytes and in members of the board, as the words that both interpreters read. Immutable.
 *
 * <pre>
 * program: number of moves | post bytes | stride | pieces | amount | flags | moves
 * move:    kind | bytes | reach | left | right | into
 * place:   offset:48 area:16, where member m's post is the area FIRST_POST + m
 * </pre>
 */
public final class BoardProgram {
    // The kinds of move. An await has its member as the left operand.
    static final int OPEN = 0;
    static final int ADVANCE = 1;
    static final int AWAIT = 2;
    static final int COPY = 3;
    static final int REDUCE = 4;
    static final int DECLARE = 5;
    static final int EXPECT = 6;

    // The areas.
    static final int INPUT = 0;
    static final int OUTPUT = 1;
    static final int SCRATCH = 2;
    static final int DRAFT = 3;
    static final int FIRST_POST = 4;

    // The words of a move.
    static final int BYTES = 1;
    static final int REACH = 2;
    static final int LEFT = 3;
    static final int RIGHT = 4;
    static final int INTO = 5;

    private static final int WORDS = 6;
    private static final int LINE = 64;

    /** The JNI library's copy of the words, or 0. */
    public final long address;

    final long[] words;
    final int length;
    final long postBytes;
    final long stride;
    final long pieces;

    /** What all ranks know of the call's size: see {@link CallSignature}. A long post says it exactly. */
    final long amount;

    /** Whether posts lie in their slots. Then the signature is exact for the amount. */
    final boolean inline;

    final boolean countsVary;

    /** From this move on, a piece publishes nothing. */
    final int lastReads;

    /** About how many bytes it copies or combines. */
    final long work;

    private final int settings;
    private final int[] members;
    private final long elementBytes;

    @SuppressWarnings({"unused", "FieldCanBeLocal"}) // keeps the memory at that address alive
    private final @Nullable Region copy;

    /** By step, up to the last one that is on the board. */
    public static @Nullable BoardProgram[] allOf(Schedule schedule, Call call, long amount, BoardRunner runner) {
        @Nullable BoardProgram[] programs = new BoardProgram[schedule.steps().size()];
        int end = 0;
        for (int step = 0; step < programs.length; step++) {
            if (schedule.steps().get(step) instanceof Step.Shared shared) {
                programs[step] = new BoardProgram(shared.rounds(), call, amount, runner.board);
                end = step + 1;
            }
        }
        return Arrays.copyOf(programs, end);
    }

    private BoardProgram(Rounds rounds, Call call, long amount, Board board) {
        this.amount = amount;
        members = call.hosts().ranksOn(call.hosts().hostOf(call.rank()));
        elementBytes = call.elementBytes();
        length = rounds.moves().size();
        stride = rounds.stride() * elementBytes;
        pieces = rounds.pieces();
        settings = rounds.settings();
        countsVary = rounds.countsVary();
        long posted = rounds.postCount() * elementBytes;
        inline = !countsVary && posted <= Sheet.INLINE_BYTES && amount >= 0 && amount <= Sheet.INLINE_BYTES;
        postBytes = Math.max(LINE, (posted + LINE - 1) & -LINE);
        words = new long[startOf(length)];
        long[] head = {length, postBytes, stride, pieces, amount, (inline ? 1 : 0) | (countsVary ? 2 : 0)};
        System.arraycopy(head, 0, words, 0, WORDS);
        int advanced = 0;
        long bytes = 0;
        for (int move = 0; move < length; move++) {
            int at = startOf(move);
            words[at] = encode(rounds.moves().get(move), at);
            advanced = words[at] == ADVANCE ? move + 1 : advanced;
            bytes += Math.min(words[at + REACH], pieces * words[at + BYTES]);
        }
        lastReads = advanced;
        work = bytes;
        copy = board.forLibrary(words);
        address = copy == null ? 0 : copy.address(0);
    }

    static int startOf(int move) {
        return WORDS * (move + 1);
    }

    /** Fills in the operands, and returns the kind. A switch on patterns would take milliseconds to link. */
    private int encode(Move move, int at) {
        if (move instanceof Move.Copy step) {
            encode(at, step.count(), step.reach(), step.from(), step.from(), step.into());
            return COPY;
        } else if (move instanceof Move.Await await) {
            words[at + LEFT] = Arrays.binarySearch(members, await.peer());
            return AWAIT;
        } else if (move instanceof Move.Open) {
            return OPEN;
        } else if (move instanceof Move.Advance) {
            return ADVANCE;
        } else if (move instanceof Move.Reduce step) {
            encode(at, step.count(), step.reach(), step.left(), step.right(), step.into());
            return REDUCE;
        } else if (move instanceof Move.Declare step) {
            encode(at, step.length(), 0, step.into(), step.into(), step.into());
            return DECLARE;
        }
        Move.Expect step = (Move.Expect) move;
        encode(at, step.length(), 0, step.from(), step.from(), step.from());
        return EXPECT;
    }

    private void encode(int at, long count, long reach, Place left, Place right, Place into) {
        words[at + BYTES] = count * elementBytes;
        words[at + REACH] = reach * elementBytes;
        words[at + LEFT] = encode(left);
        words[at + RIGHT] = encode(right);
        words[at + INTO] = encode(into);
    }

    @SuppressWarnings("EnumOrdinal") // the areas here follow those of a place
    private long encode(Place place) {
        int member = place.area() == Place.Area.POST ? Arrays.binarySearch(members, place.peer()) : 0;
        return (place.offset() * elementBytes) << 16 | (place.area().ordinal() + member);
    }

    static int areaOf(long place) {
        return (int) place & 0xffff;
    }

    static long offsetOf(long place) {
        return place >> 16;
    }

    /** The signature of this call's posts: a short {@link CallSignature}, whether they are inline, and the low bits of the tag mixed with the settings. */
    public long signature(long shortForm, int tag) {
        return (((long) (tag ^ settings) << 1 | (inline ? 1 : 0)) << CallSignature.SHORT_BITS & Long.MAX_VALUE)
                | shortForm;
    }

    static long shortForm(long signature) {
        return signature & ((1L << CallSignature.SHORT_BITS) - 1);
    }

    static boolean haveOneTag(long signature, long other) {
        return (signature ^ other) >>> (CallSignature.SHORT_BITS + 1) == 0;
    }
}
