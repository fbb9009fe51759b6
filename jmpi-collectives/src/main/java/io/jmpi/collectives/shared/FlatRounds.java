package io.jmpi.collectives.shared;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * The operations in which each rank reads its part straight from the writer's post, in one round for each piece. Where only two
 * ranks know a block's length, a post begins with a table of lengths for its readers to check. An object plans one operation.
 */
public final class FlatRounds {
    private final Schedule.Builder schedule;
    private final Call call;
    private final Tuning tuning;
    private final int rank;
    private final int size;
    private final boolean countsVary;

    public FlatRounds(Schedule.Builder schedule, Call call, Tuning tuning) {
        this.schedule = schedule;
        this.call = call;
        this.tuning = tuning;
        rank = call.rank();
        size = call.size();
        countsVary = countsVary(call);
    }

    static boolean countsVary(Call call) {
        Collective collective = call.collective();
        return collective == Collective.GATHERV
                || collective == Collective.SCATTERV
                || collective == Collective.ALLTOALLV;
    }

    void gather() {
        boolean isRoot = rank == call.root();
        long table = tableFor(1);
        RoundsBuilder moves = builder(call.count(), 1, true);
        if (!isRoot || countsVary) {
            moves.open();
        }
        if (!isRoot) {
            write(moves, Slice.input(0, call.count()), 0, table);
        }
        moves.advance();
        if (isRoot) {
            keepOwn(moves, Slice.input(0, call.count()), call.outputBlock(rank));
        }
        for (int distance = 1; distance < size; distance++) {
            if (isRoot) {
                read(moves, ahead(distance), 0, table, call.outputBlock(ahead(distance)));
            } else if (countsVary) {
                moves.await(ahead(distance)); // to hear of its number of pieces
            }
        }
        schedule.share(moves.build(table + moves.stride, call.count(), countsVary));
    }

    /** Brings the other ranks' blocks to the host's leader. Their places there follow {@link Team#host}. */
    public void gatherInHost(Slice[] places) {
        Team host = Team.host(call);
        long longest = 0;
        for (Slice place : places) {
            longest = Math.max(longest, place.count());
        }
        RoundsBuilder moves = builder(longest, 1, true);
        if (!host.isRoot()) {
            moves.open();
            write(moves, Slice.input(0, call.count()), 0, 0);
        }
        moves.advance();
        for (int position = 1; position < places.length && host.isRoot(); position++) {
            read(moves, host.rankAt(position), 0, 0, places[position]);
        }
        schedule.share(moves.build(moves.stride, longest, false));
    }

    void allgather() {
        long longest = 0;
        for (int owner = 0; owner < size; owner++) {
            longest = Math.max(longest, call.outputBlock(owner).count());
        }
        RoundsBuilder moves = builder(longest, 1, false);
        moves.open();
        write(moves, Slice.input(0, call.count()), 0, 0);
        moves.advance();
        keepOwn(moves, Slice.input(0, call.count()), call.outputBlock(rank));
        for (int distance = 1; distance < size; distance++) {
            read(moves, ahead(distance), 0, 0, call.outputBlock(ahead(distance)));
        }
        schedule.share(moves.build(moves.stride, longest, false));
    }

    void scatter() {
        RoundsBuilder moves = builder(call.count(), size - 1, true);
        Slice own = Slice.output(0, call.count());
        long longest = rank == call.root() ? writeBlocks(moves) : countsVary ? 0 : call.count();
        moves.advance();
        if (rank == call.root()) {
            keepOwn(moves, call.inputBlock(rank), own);
        } else {
            readBlock(moves, call.root(), own);
        }
        schedule.share(moves.build(partAt(moves, size - 1), longest, countsVary));
    }

    void alltoall() {
        RoundsBuilder moves = builder(call.count(), size - 1, false);
        long longest = writeBlocks(moves);
        moves.advance();
        keepOwn(moves, call.inputBlock(rank), call.outputBlock(rank));
        for (int distance = 1; distance < size; distance++) {
            readBlock(moves, ahead(-distance), call.outputBlock(ahead(-distance)));
        }
        schedule.share(moves.build(partAt(moves, size - 1), longest, countsVary));
    }

    void reduceScatter() {
        long longest = 0;
        for (int owner = 0; owner < size; owner++) {
            longest = Math.max(longest, call.inputBlock(owner).count());
        }
        RoundsBuilder moves = builder(longest, size, false);
        var _ = writeBlocks(moves);
        Slice own = call.inputBlock(rank);
        if (call.inPlace()) {
            write(moves, own, 0, partAt(moves, size - 1)); // the result would overwrite it before its turn
        }
        moves.advance();
        List<Place> operands = new ArrayList<>();
        for (int peer = 0; peer < size; peer++) {
            boolean posted = peer != rank || call.inPlace();
            operands.add(posted ? Place.post(peer, partAt(moves, partFor(peer))) : Place.of(own));
        }
        moves.fold(operands, Place.of(Slice.output(0, own.count())), moves.stride, own.count());
        schedule.share(moves.build(partAt(moves, size), longest, false));
    }

    void scan(boolean inclusive) {
        RoundsBuilder moves = builder(call.count(), 1, true);
        moves.open();
        write(moves, Slice.input(0, call.count()), 0, 0);
        moves.advance();
        List<Place> operands = new ArrayList<>();
        for (int peer = 0; peer < (inclusive ? rank + 1 : rank); peer++) {
            operands.add(Place.post(peer, 0));
        }
        if (!operands.isEmpty()) {
            moves.fold(operands, Place.of(Slice.output(0, call.count())), moves.stride, call.count());
        }
        schedule.share(moves.build(moves.stride, call.count(), false));
    }

    private RoundsBuilder builder(long count, int parts, boolean streams) {
        return new RoundsBuilder(call, tuning, countsVary ? Long.MAX_VALUE : count, parts, tableFor(parts), streams);
    }

    /** In bytes, which are the elements of the calls that have one. */
    private long tableFor(int parts) {
        return countsVary ? (long) Math.ceilDiv(parts * Long.BYTES, RoundsBuilder.LINE) * RoundsBuilder.LINE : 0;
    }

    private int ahead(int distance) {
        return Math.floorMod(rank + distance, size);
    }

    /** Which part of a writer's post is for this rank. The writer's own comes last. */
    private int partFor(int writer) {
        return Math.floorMod(rank - writer - 1, size);
    }

    /** Parts of a line or more share no line. */
    private long partAt(RoundsBuilder moves, int part) {
        long spacing = moves.stride < moves.grain ? moves.stride : moves.aligned(moves.stride);
        return tableFor(size - 1) + part * spacing;
    }

    /** Opens a post with a block for each other rank, and returns the longest of all blocks. */
    private long writeBlocks(RoundsBuilder moves) {
        moves.open();
        long longest = call.inputBlock(rank).count();
        for (int part = 0; part < size - 1; part++) {
            Slice block = call.inputBlock(ahead(part + 1));
            write(moves, block, part, partAt(moves, part));
            longest = Math.max(longest, block.count());
        }
        return longest;
    }

    private void readBlock(RoundsBuilder moves, int writer, Slice into) {
        read(moves, writer, partFor(writer), partAt(moves, partFor(writer)), into);
    }

    private void write(RoundsBuilder moves, Slice block, int part, long at) {
        if (countsVary) {
            moves.declare(Place.draft((long) part * Long.BYTES), block.count());
        }
        moves.copy(Place.of(block), Place.draft(at), block.count());
    }

    private void read(RoundsBuilder moves, int writer, int part, long at, Slice into) {
        if (countsVary) {
            moves.expect(Place.post(writer, (long) part * Long.BYTES), into.count());
        }
        moves.copy(Place.post(writer, at), Place.of(into), into.count());
    }

    /** It comes before the waits, which it shortens. */
    private void keepOwn(RoundsBuilder moves, Slice from, Slice into) {
        if (!call.inPlace()) {
            moves.copy(Place.of(from), Place.of(into), into.count());
        }
    }
}
