package io.jmpi.collectives.shared;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Rounds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Chooses the length of a piece, and collects the moves for one. A post is awaited before it is first read. */
final class RoundsBuilder {
    static final int LINE = 64;

    /** A reader that only follows one writer starts on a short piece while the next is written. */
    private static final long STREAMED_PIECES = 8;

    private static final long SHORTEST_STREAMED_BYTES = 4 << 10;

    /** The elements in a piece. */
    final long stride;

    /** A piece, or a part of one, starts at a multiple of so many elements. */
    final long grain;

    private final int rank;
    private final int settings;
    private final List<Move> moves = new ArrayList<>();
    private final BitSet awaited = new BitSet();

    /**
     * @param count the elements in the longest block, or the greatest long if not all ranks know that
     * @param parts how many pieces share a post
     * @param tableBytes what else a post holds
     * @param streams whether data flows one way, so that no writer waits for a reader's answer
     */
    RoundsBuilder(Call call, Tuning tuning, long count, int parts, long tableBytes, boolean streams) {
        rank = call.rank();
        long mixed =
                (tuning.pieceBytes() * 31 + tuning.radix()) * 2 + (call.hosts().crowded() ? 1 : 0);
        settings = (int) ((mixed * 0x9E37_79B9_7F4A_7C15L) >>> 40);
        long size = call.elementBytes();
        long bytes = (Objects.requireNonNull(call.board()).postBytes() - tableBytes) / Math.max(1, parts);
        if (tuning.pieceBytes() > 0) {
            bytes = Math.min(bytes, tuning.pieceBytes());
        } else if (streams && !call.hosts().crowded()) {
            bytes = Math.min(bytes, Math.max(SHORTEST_STREAMED_BYTES, count / STREAMED_PIECES * size));
        }
        // Ranks may describe the same bytes by different primitives, and no cut may fall inside one.
        grain = bytes >= 4 * LINE && LINE % size == 0 ? LINE / size : size == 1 ? Long.BYTES : 1;
        long most = Math.max(grain, bytes / size / grain * grain);
        stride = count <= most
                ? count
                : count == Long.MAX_VALUE ? most : aligned(Math.ceilDiv(count, Math.ceilDiv(count, most)));
    }

    long aligned(long count) {
        return Math.ceilDiv(count, grain) * grain;
    }

    void open() {
        moves.add(new Move.Open());
    }

    void advance() {
        moves.add(new Move.Advance());
        awaited.clear();
    }

    void await(int peer) {
        if (peer != rank && !awaited.get(peer)) {
            awaited.set(peer);
            moves.add(new Move.Await(peer));
        }
    }

    private Place read(Place place) {
        if (place.area() == Place.Area.POST) {
            await(place.peer());
        }
        return place;
    }

    /** Copies whole pieces of a block. */
    void copy(Place from, Place into, long blockCount) {
        copy(from, into, stride, blockCount);
    }

    void copy(Place from, Place into, long count, long reach) {
        Place source = read(from);
        if (count > 0 && reach > 0) {
            moves.add(new Move.Copy(source, into, count, reach));
        }
    }

    /** Combines the operands from left to right. Only the first two may be the same memory as the result. */
    void fold(List<Place> operands, Place into, long count, long reach) {
        if (operands.size() == 1) {
            copy(operands.getFirst(), into, count, reach);
            return;
        }
        Place left = read(operands.getFirst());
        for (int i = 1; i < operands.size(); i++, left = into) {
            Place right = read(operands.get(i));
            if (count > 0 && reach > 0) {
                moves.add(new Move.Reduce(left, right, into, count, reach));
            }
        }
    }

    void declare(Place into, long length) {
        moves.add(new Move.Declare(into, length));
    }

    void expect(Place from, long length) {
        moves.add(new Move.Expect(read(from), length));
    }

    /** {@code count} is that of the longest block that this rank knows it writes, or that any rank does. */
    Rounds build(long postCount, long count, boolean countsVary) {
        long pieces = count == 0 ? 1 : Math.ceilDiv(count, stride);
        return new Rounds(List.copyOf(moves), postCount, stride, pieces, countsVary, settings);
    }
}
