package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.AbstractList;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Cost: (p - 1)(α + nβ), and in place a copy of (p - 1) n bytes. Every block, even or not, goes straight to its place. In each
 * round, every rank sends to the one some distance ahead and receives from the one as far behind, so none is everyone's target.
 *
 * <p>The steps are worked out as they are read, so that a cached plan keeps nothing for each peer. In place they begin with a copy
 * of each outgoing block, since a peer's may land before it leaves. Then come the receives of a <em>window</em> of rounds, and
 * their sends. Each later round has four steps: waits for both transfers of the round a window before, a receive and a send. The
 * rank's own block is copied last.
 */
final class StraightAlltoall extends AbstractList<Step> {
    /** Rounds overlap to hide latency, but not so many that receivers drown in unexpected messages. */
    private static final int PAIRWISE_WINDOW = 8;

    /** Between switches, about so many messages of a host are in flight at least, so that its links' loads even out. */
    private static final int WINDOW_OF_A_HOST = 32;

    /** Up to so many hosts are taken to share one switch. */
    private static final int HOSTS_OF_A_SWITCH = 16;

    private final Call call;

    /** What each round adds to the distance. It has no factor in common with the number of ranks, so each distance comes once. */
    private final long stride;

    private final int window;
    private final int saves;

    /** The steps of all rounds. */
    private final int exchanges;

    /** Where uneven blocks are saved: the start of each round's, and then the end of all. */
    private final long @Nullable [] savedStarts;

    private StraightAlltoall(Call call, int mostInFlight) {
        this.call = call;
        int rounds = call.size() - 1;
        window = Math.min(mostInFlight, rounds);
        stride = window == rounds || call.hosts().count() <= HOSTS_OF_A_SWITCH ? 1 : scatteringStride(call.size());
        saves = call.inPlace() ? rounds : 0;
        exchanges = 2 * window + 4 * (rounds - window);
        savedStarts = call.inPlace() && call.inputBlocks() != null ? new long[rounds + 1] : null;
        for (int round = 0; savedStarts != null && round < rounds; round++) {
            savedStarts[round + 1] =
                    savedStarts[round] + call.inputBlock(target(round)).count();
        }
    }

    /**
     * Fixed routes collide at the switch where a round's targets wrap around. Rounds of like distances would collide on the same
     * links, and hold up all others. The golden section keeps any few rounds in a row far apart.
     */
    private static int scatteringStride(int ranks) {
        int stride = (int) (0.382 * ranks);
        while (!isCoprime(stride, ranks)) {
            stride++;
        }
        return stride;
    }

    private static boolean isCoprime(int one, int other) {
        return other == 0 ? one == 1 : isCoprime(other, one % other);
    }

    /** All rounds at once. */
    static Schedule direct(Call call) {
        return plan("direct", call, call.size());
    }

    static Schedule pairwise(Call call) {
        int hosts = call.hosts().count();
        long forRoutes = hosts <= HOSTS_OF_A_SWITCH ? 0 : (long) WINDOW_OF_A_HOST * hosts / call.size();
        return plan("pairwise", call, (int) Math.max(PAIRWISE_WINDOW, forRoutes));
    }

    private static Schedule plan(String name, Call call, int mostInFlight) {
        StraightAlltoall steps = new StraightAlltoall(call, mostInFlight);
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
        int later = index - saves - 2 * window;
        if (later < 0) {
            return later < -window ? receive(later + 2 * window) : send(later + window);
        }
        int ending = later / 4;
        return switch (later % 4) {
            case 0 -> new Step.Await(ending < window ? saves + ending : index - 4 * window + 2);
            case 1 -> new Step.Await(ending < window ? saves + window + ending : index - 4 * window + 2);
            case 2 -> receive(ending + window);
            default -> send(ending + window);
        };
    }

    private Step receive(int round) {
        int source = Math.floorMod(call.rank() - (round + 1) * stride, call.size());
        return new Step.Receive(source, call.outputBlock(source));
    }

    private Step send(int round) {
        return new Step.Send(target(round), outgoing(round), Step.SendProtocol.STANDARD);
    }

    /** Rounds count from 0 here. */
    private int target(int round) {
        return Math.floorMod(call.rank() + (round + 1) * stride, call.size());
    }

    private Slice outgoing(int round) {
        Slice block = call.inputBlock(target(round));
        return call.inPlace() ? new Slice(Slice.Area.SCRATCH, savedStart(round), block.count()) : block;
    }

    private long savedStart(int round) {
        return savedStarts == null ? round * call.count() : savedStarts[round];
    }
}
