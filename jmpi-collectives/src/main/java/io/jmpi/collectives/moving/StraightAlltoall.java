package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.AbstractList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cost: (p - 1)(α + nβ), and in place a copy of (p - 1) n bytes. Every block, even or not, goes straight to its place. In round
 * k each rank sends to the rank k ahead and receives from the rank k behind, so no rank is everyone's target at once.
 *
 * <p>The steps are worked out as they are read, so that a cached plan keeps nothing for each peer. In place they begin with a copy
 * of each outgoing block, since a peer's may land before it leaves. Then come <em>batches</em> of rounds: their receives, their
 * sends, and a wait before the next batch. The rank's own block is copied last.
 */
final class StraightAlltoall extends AbstractList<Step> {
    /** Rounds overlap to hide latency, but not so many that receivers drown in unexpected messages. */
    private static final int PAIRWISE_ROUNDS = 4;

    private final Call call;
    private final int rounds;
    private final int batch;
    private final int saves;

    /** The steps of all batches. */
    private final int exchanges;

    /** Where uneven blocks are saved: the start of each round's, and then the end of all. */
    private final long @Nullable [] savedStarts;

    private StraightAlltoall(Call call, int batch) {
        this.call = call;
        this.batch = batch;
        rounds = call.size() - 1;
        saves = call.inPlace() ? rounds : 0;
        exchanges = 2 * rounds + Math.max(0, rounds - 1) / batch;
        savedStarts = call.inPlace() && call.inputBlocks() != null ? new long[rounds + 1] : null;
        for (int round = 0; savedStarts != null && round < rounds; round++) {
            savedStarts[round + 1] =
                    savedStarts[round] + call.inputBlock(target(round)).count();
        }
    }

    /** All rounds at once. */
    static Schedule direct(Call call) {
        return plan("direct", call, call.size());
    }

    static Schedule pairwise(Call call) {
        return plan("pairwise", call, PAIRWISE_ROUNDS);
    }

    private static Schedule plan(String name, Call call, int batch) {
        StraightAlltoall steps = new StraightAlltoall(call, batch);
        return new Schedule(name, steps, steps.savedStart(steps.saves), false);
    }

    @Override
    public int size() {
        return saves + exchanges + (call.inPlace() ? 0 : 1);
    }

    @Override
    public Step get(int index) {
        Objects.checkIndex(index, size());
        if (index < saves) {
            return new Step.Copy(call.inputBlock(target(index)), outgoing(index));
        } else if (index == saves + exchanges) {
            return new Step.Copy(call.inputBlock(call.rank()), call.outputBlock(call.rank()));
        }
        int first = (index - saves) / (2 * batch + 1) * batch;
        int inBatch = (index - saves) % (2 * batch + 1);
        int length = Math.min(batch, rounds - first);
        if (inBatch < length) {
            int source = Math.floorMod(call.rank() - 1 - (first + inBatch), call.size());
            return new Step.Receive(source, call.outputBlock(source));
        }
        int round = first + inBatch - length;
        return inBatch < 2 * length
                ? new Step.Send(target(round), outgoing(round), Step.SendProtocol.STANDARD)
                : new Step.AwaitAll();
    }

    /** Rounds count from 0 here. */
    private int target(int round) {
        return (call.rank() + 1 + round) % call.size();
    }

    private Slice outgoing(int round) {
        Slice block = call.inputBlock(target(round));
        return call.inPlace() ? new Slice(Slice.Area.SCRATCH, savedStart(round), block.count()) : block;
    }

    private long savedStart(int round) {
        return savedStarts == null ? round * call.count() : savedStarts[round];
    }
}
