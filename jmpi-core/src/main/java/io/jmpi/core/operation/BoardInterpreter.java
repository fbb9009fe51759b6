package io.jmpi.core.operation;

import static io.jmpi.core.operation.BoardProgram.areaOf;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Region;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sheet;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import java.util.Objects;

/**
 * Carries out a {@link BoardProgram} in Java, from where the sheet's cursor stands. Unlike its twin, the JNI library's boards.c, it
 * takes any buffer and operator, and deals with all that goes wrong. After a failure it runs on to the end, so that the ranks stay
 * in step, and its posts say so if their data may be junk.
 */
final class BoardInterpreter {
    // Why a run has stopped.
    static final int FINISHED = 0;
    static final int PAUSED = 1;
    static final int AWAITS_POST = 2;
    static final int AWAITS_READER = 3;

    /** A post belongs to another call than this rank's. From the JNI library: or it is merely unusual. */
    static final int MISFIT = 4;

    private static final int PIECES_PER_CALL = 64;
    private static final long TYPE_MASK = (1 << MessageTypes.BITS) - 1;

    /** The members that have left the job, and are not waited for again. */
    final BitSet absent = new BitSet(0);

    private final BoardRunner call;
    private final Board board;
    private final Region own;

    // Copies from the cursor.
    private long round;
    private long piece;

    BoardInterpreter(BoardRunner call, Board board) {
        this.call = call;
        this.board = board;
        own = board.sheet(board.rank);
    }

    static boolean awaits(int state) {
        return state == AWAITS_POST || state == AWAITS_READER;
    }

    void begin(BoardProgram program, long given) {
        own.setLong(Sheet.MOVE, 0);
        own.setLong(Sheet.PIECE, 0);
        own.setLong(Sheet.PIECES, program.pieces);
        own.setLong(Sheet.OWN_SIGNATURE, given);
        own.setLong(Sheet.DRAFT, -1);
    }

    /** Never waits. Before this rank does, it must wake those that sleep. */
    int run(BoardProgram program) {
        round = own.getLong(Sheet.ROUND);
        piece = own.getLong(Sheet.PIECE);
        int move = (int) own.getLong(Sheet.MOVE);
        for (int left = PIECES_PER_CALL; piece < own.getLong(Sheet.PIECES); piece++, move = 0) {
            if (left-- == 0) {
                return stop(PAUSED, 0);
            }
            for (; move < program.length; move++) {
                int state = perform(program, BoardProgram.startOf(move));
                if (state != FINISHED) {
                    return stop(state, move);
                }
            }
            own.releaseLong(Sheet.READ, round);
        }
        return stop(FINISHED, 0);
    }

    private int stop(int state, int move) {
        own.setLong(Sheet.PIECE, piece);
        own.setLong(Sheet.MOVE, move);
        return state;
    }

    private int perform(BoardProgram program, int at) {
        long[] words = program.words;
        long left = words[at + BoardProgram.LEFT];
        long bytes = words[at + BoardProgram.BYTES];
        switch ((int) words[at]) {
            case BoardProgram.OPEN -> {
                return open(program) ? FINISHED : AWAITS_READER;
            }
            case BoardProgram.ADVANCE -> advance(program);
            case BoardProgram.AWAIT -> {
                return hasReached((int) left, Sheet.slot(round), round) ? accept(program, (int) left) : AWAITS_POST;
            }
            case BoardProgram.DECLARE -> {
                if (piece == 0) {
                    own.setLong(inSheet(program, left), bytes);
                }
            }
            case BoardProgram.EXPECT -> {
                return piece == 0 && call.failure == null ? expect(program, left, bytes) : FINISHED;
            }
            default -> transfer(program, at, Math.min(bytes, words[at + BoardProgram.REACH] - piece * program.stride));
        }
        return FINISHED;
    }

    private boolean hasReached(int member, long word, long awaited) {
        if (board.sheet(member).acquireLong(word) >= awaited) {
            return true;
        } else if (absent.get(member)) {
            call.failForAbsence();
            return true;
        }
        own.setLong(Sheet.AWAITED_MEMBER, member);
        own.setLong(Sheet.AWAITED_ROUND, awaited);
        return false;
    }

    private boolean isReadByAll(long awaited) {
        if (own.getLong(Sheet.READ_BY_ALL) >= awaited) {
            return true;
        }
        long least = Long.MAX_VALUE;
        for (int member = 0; member < board.size(); member++) {
            if (!hasReached(member, Sheet.READ, awaited)) {
                return false;
            }
            least = Math.min(least, board.sheet(member).acquireLong(Sheet.READ));
        }
        own.setLong(Sheet.READ_BY_ALL, least);
        return true;
    }

    private boolean open(BoardProgram program) {
        if (!isReadByAll(round + 1 - Sheet.DEPTH)) {
            return false;
        } else if (program.inline) {
            own.setLong(Sheet.DRAFT, 0);
            return true;
        }
        long quarter = board.postBytes;
        long position = own.getLong(Sheet.NEXT_POSITION);
        if ((position & (quarter - 1)) + program.postBytes > quarter) {
            position = (position + quarter) & -quarter;
        }
        position &= Sheet.QUARTERS * quarter - 1;
        long lastRound = Sheet.LAST_ROUNDS + position / quarter * Long.BYTES;
        if ((position & (quarter - 1)) == 0 && !isReadByAll(own.getLong(lastRound))) {
            return false;
        }
        own.setLong(lastRound, round + 1);
        own.setLong(Sheet.DRAFT, position);
        own.setLong(Sheet.NEXT_POSITION, position + program.postBytes);
        return true;
    }

    private void advance(BoardProgram program) {
        long draft = own.getLong(Sheet.DRAFT);
        if (draft >= 0) {
            long slot = Sheet.slot(round + 1);
            if (program.inline) {
                for (long at = 0; at < Sheet.INLINE_BYTES; at += Long.BYTES) {
                    own.setLong(slot + Sheet.INLINE + at, own.getLong(Sheet.INLINE_DRAFT + at));
                }
            } else {
                own.setLong(slot + Sheet.POSITION, draft);
                own.setLong(slot + Sheet.AMOUNT, program.countsVary ? program.pieces : program.amount);
            }
            long signature = own.getLong(Sheet.OWN_SIGNATURE);
            own.setLong(
                    slot + Sheet.SIGNATURE, call.spoiled ? (signature & ~TYPE_MASK) | MessageTypes.FAILED : signature);
            own.releaseLong(slot, round + 1);
            own.setLong(Sheet.DRAFT, -1);
        }
        own.releaseLong(Sheet.READ, round);
        own.setLong(Sheet.ROUND, ++round);
        if (call.reduction != null && !call.reduction.predefined()) {
            board.sleepers.wake(); // the program's operator may take any time
        }
    }

    private int accept(BoardProgram program, int member) {
        Region sheet = board.sheet(member);
        long slot = Sheet.slot(round);
        if (sheet.getLong(slot) < round) {
            return FINISHED; // it is absent
        }
        long posted = sheet.getLong(slot + Sheet.SIGNATURE);
        long amount = sheet.getLong(slot + Sheet.AMOUNT);
        int type = CallSignature.typeOf(posted);
        boolean typeless = program.countsVary || program.stride == 0 || type == MessageTypes.FAILED;
        if (sheet.getLong(slot) != round
                || !CallSignature.fits(posted, call.wanted, typeless)
                || (!program.inline && !program.countsVary && amount != program.amount)) {
            return misfit(member);
        }
        if (program.countsVary) {
            own.setLong(Sheet.PIECES, Math.max(amount, own.getLong(Sheet.PIECES)));
        }
        if (type == MessageTypes.FAILED) {
            String detail = "the operation has failed on the peer";
            call.fail(new Failure(ErrorClass.OTHER, call.rankOf(member), detail).blamingPeer(), !program.countsVary);
        } else if (!typeless) {
            // A post says the type of all that it may hold, so a rank that only passes data on changes nothing.
            long signature = own.getLong(Sheet.OWN_SIGNATURE);
            int held = MessageTypes.merge(CallSignature.typeOf(signature), type);
            own.setLong(Sheet.OWN_SIGNATURE, (signature & ~TYPE_MASK) | held);
        }
        return FINISHED;
    }

    private int misfit(int member) {
        own.setLong(Sheet.AWAITED_MEMBER, member);
        return MISFIT;
    }

    /** A length that differs fails only this rank's call, which goes on posting its own data. */
    private int expect(BoardProgram program, long place, long length) {
        int member = areaOf(place) - BoardProgram.FIRST_POST;
        Region sheet = board.sheet(member);
        long declared = sheet.getLong(inSheet(program, place));
        if (!CallSignature.fits(sheet.getLong(Sheet.slot(round) + Sheet.SIGNATURE), call.wanted, declared == 0)) {
            return misfit(member);
        } else if (declared != length) {
            call.fail(Failure.otherCount(call.rankOf(member), declared, length), false);
        }
        return FINISHED;
    }

    private void transfer(BoardProgram program, int at, long bytes) {
        long left = program.words[at + BoardProgram.LEFT];
        long right = program.words[at + BoardProgram.RIGHT];
        long into = program.words[at + BoardProgram.INTO];
        if (bytes <= 0 || call.spoiled || (call.failure != null && areaOf(into) != BoardProgram.DRAFT)) {
            return;
        }
        Reduction operator = program.words[at] == BoardProgram.COPY ? null : Objects.requireNonNull(call.reduction);
        try {
            if (operator == null) {
                Memory.copy(baseOf(left), offsetOf(program, left), baseOf(into), offsetOf(program, into), bytes);
            } else {
                operator.apply(
                        baseOf(left),
                        offsetOf(program, left),
                        baseOf(right),
                        offsetOf(program, right),
                        baseOf(into),
                        offsetOf(program, into),
                        bytes);
            }
        } catch (Throwable e) {
            call.fail(Execution.failureOf(e, operator != null && !operator.predefined()), true);
        }
    }

    private Region sheetOf(long place) {
        return areaOf(place) == BoardProgram.DRAFT ? own : board.sheet(areaOf(place) - BoardProgram.FIRST_POST);
    }

    private Object baseOf(long place) {
        return switch (areaOf(place)) {
            case BoardProgram.INPUT -> call.input;
            case BoardProgram.OUTPUT -> call.output;
            case BoardProgram.SCRATCH -> Objects.requireNonNull(call.scratch);
            default -> sheetOf(place).segment();
        };
    }

    private long offsetOf(BoardProgram program, long place) {
        int area = areaOf(place);
        if (area >= BoardProgram.DRAFT) {
            return sheetOf(place).at(inSheet(program, place));
        }
        long start =
                area == BoardProgram.INPUT ? call.inputOffset : area == BoardProgram.OUTPUT ? call.outputOffset : 0;
        return start + piece * program.stride + BoardProgram.offsetOf(place);
    }

    private long inSheet(BoardProgram program, long place) {
        long slot = Sheet.slot(round);
        long start = areaOf(place) == BoardProgram.DRAFT
                ? program.inline ? Sheet.INLINE_DRAFT : Sheet.DATA + own.getLong(Sheet.DRAFT)
                : program.inline
                        ? slot + Sheet.INLINE
                        : Sheet.DATA + sheetOf(place).getLong(slot + Sheet.POSITION);
        return start + BoardProgram.offsetOf(place);
    }
}
