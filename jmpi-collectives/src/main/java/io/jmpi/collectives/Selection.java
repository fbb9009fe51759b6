package io.jmpi.collectives;

import static io.jmpi.collectives.Rule.ANY;
import static io.jmpi.core.schedule.Collective.ALLGATHER;
import static io.jmpi.core.schedule.Collective.ALLGATHERV;
import static io.jmpi.core.schedule.Collective.ALLREDUCE;
import static io.jmpi.core.schedule.Collective.ALLTOALL;
import static io.jmpi.core.schedule.Collective.ALLTOALLV;
import static io.jmpi.core.schedule.Collective.BARRIER;
import static io.jmpi.core.schedule.Collective.BCAST;
import static io.jmpi.core.schedule.Collective.EXSCAN;
import static io.jmpi.core.schedule.Collective.GATHER;
import static io.jmpi.core.schedule.Collective.GATHERV;
import static io.jmpi.core.schedule.Collective.REDUCE;
import static io.jmpi.core.schedule.Collective.REDUCE_SCATTER;
import static io.jmpi.core.schedule.Collective.SCAN;
import static io.jmpi.core.schedule.Collective.SCATTER;
import static io.jmpi.core.schedule.Collective.SCATTERV;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;

/**
 * The default algorithms. Between hosts they are those of {@link SweptChoice}. The rules here serve what the sweep does not cover:
 * one host, crowded hosts, hosts whose ranks are not consecutive, and the v forms whose ranks know no common size. The first rule
 * that suits a call wins, and each operation's last rule suits all.
 */
final class Selection {
    private static final long KIB = 1 << 10;
    private static final long MIB = 1 << 20;

    /** Up to here every rank may send to every other, in one round. */
    private static final long SHORT_BYTES = 248;

    /**
     * A longer block is better copied once, straight between the processes, than twice through a board. Not where ranks take turns
     * on the cores: a piece is then still in the cache when its readers run.
     */
    private static final long COPIED_TWICE_BYTES = 256 * KIB;

    /** Sizes are those of one block, where there are blocks. */
    private static final Rule[] RULES = {
        new Rule(BARRIER, "shared").onBoard(),
        new Rule(BCAST, "shared").onBoard().upTo(COPIED_TWICE_BYTES),
        new Rule(BCAST, "shared").onBoard().ranks(9, ANY),
        new Rule(BCAST, "shared").onBoard().crowded().ranks(3, ANY),
        new Rule(REDUCE, "shared").onBoard(),
        new Rule(ALLREDUCE, "shared").onBoard(),
        new Rule(REDUCE_SCATTER, "shared").onBoard().ranks(1, 128),
        new Rule(GATHER, "shared").onBoard().upTo(COPIED_TWICE_BYTES),
        new Rule(SCATTER, "shared").onBoard().upTo(COPIED_TWICE_BYTES),
        new Rule(ALLGATHER, "shared").onBoard().ranks(1, 128).upTo(COPIED_TWICE_BYTES),
        new Rule(ALLGATHER, "shared").onBoard().crowded().ranks(3, 128),
        new Rule(ALLGATHERV, "shared").onBoard().crowded().ranks(3, 128),
        new Rule(ALLGATHERV, "shared").onBoard().ranks(1, 128).upTo(COPIED_TWICE_BYTES),
        new Rule(ALLTOALL, "shared").onBoard().ranks(1, 128).upTo(COPIED_TWICE_BYTES),
        new Rule(ALLTOALL, "shared").onBoard().crowded().ranks(3, 16),
        new Rule(ALLTOALLV, "shared").onBoard().ranks(1, 16),
        new Rule(SCAN, "shared").onBoard().ranks(1, 4),
        new Rule(SCAN, "shared").onBoard().ranks(1, 32).upTo(KIB),
        new Rule(EXSCAN, "shared").onBoard().ranks(1, 4),
        new Rule(EXSCAN, "shared").onBoard().ranks(1, 32).upTo(KIB),
        new Rule(BARRIER, "direct").oneHost().ranks(1, 64),
        new Rule(BARRIER, "two-level").twoLevels(),
        new Rule(BARRIER, "k-nomial").crowded().ranks(3, ANY),
        new Rule(BARRIER, "dissemination"),
        new Rule(BCAST, "direct").oneHost().ranks(1, 64).upTo(SHORT_BYTES),
        new Rule(BCAST, "direct").oneHost().ranks(1, 8),
        new Rule(BCAST, "two-level").twoLevels().crowded(),
        new Rule(BCAST, "direct").crowded().ranks(1, 8).upTo(32 * KIB),
        new Rule(BCAST, "binomial").crowded(),
        new Rule(BCAST, "circuit").hosts(3, ANY).ranks(3, 32).from(4 * MIB),
        new Rule(BCAST, "two-level").twoLevels(),
        new Rule(BCAST, "k-nomial").upTo(8 * KIB),
        new Rule(BCAST, "circulant").ranks(3, ANY).from(256 * KIB),
        new Rule(BCAST, "binomial"),
        new Rule(REDUCE, "direct").oneHost().ranks(1, 8).upTo(4 * KIB),
        new Rule(REDUCE, "two-level").twoLevels().upTo(256 * KIB),
        new Rule(REDUCE, "k-nomial").upTo(4 * KIB),
        new Rule(REDUCE, "rabenseifner").ranks(3, ANY).from(64 * KIB),
        new Rule(REDUCE, "binomial"),
        new Rule(ALLREDUCE, "direct").oneHost().ranks(1, 64).upTo(SHORT_BYTES),
        new Rule(ALLREDUCE, "two-level").twoLevels().upTo(256 * KIB),
        new Rule(ALLREDUCE, "star").crowded().ranks(3, 16).upTo(16 * KIB),
        new Rule(ALLREDUCE, "recursive-doubling").upTo(16 * KIB),
        new Rule(ALLREDUCE, "direct-blocks").oneHost().ranks(1, 16),
        new Rule(ALLREDUCE, "ring").commutative().ranks(3, 32).from(4 * MIB),
        new Rule(ALLREDUCE, "rabenseifner"),
        new Rule(GATHER, "binomial").ranks(17, ANY).upTo(2 * KIB),
        new Rule(GATHER, "direct"),
        new Rule(GATHERV, "direct"),
        new Rule(SCATTER, "binomial").ranks(17, ANY).upTo(2 * KIB),
        new Rule(SCATTER, "direct"),
        new Rule(SCATTERV, "direct"),
        new Rule(ALLGATHER, "direct").oneHost().ranks(1, 64).upTo(SHORT_BYTES),
        new Rule(ALLGATHER, "direct").oneHost().ranks(1, 16),
        new Rule(ALLGATHER, "two-level").twoLevels().upTo(32 * KIB),
        new Rule(ALLGATHER, "bruck").ranks(4, ANY).upTo(8 * KIB),
        new Rule(ALLGATHER, "ring"),
        new Rule(ALLGATHERV, "direct").oneHost().ranks(1, 16),
        new Rule(ALLGATHERV, "two-level").twoLevels().upTo(32 * KIB),
        new Rule(ALLGATHERV, "bruck").ranks(4, ANY).upTo(8 * KIB),
        new Rule(ALLGATHERV, "ring"),
        new Rule(ALLTOALL, "direct").oneHost().ranks(1, 16),
        new Rule(ALLTOALL, "bruck").ranks(8, ANY).upTo(256),
        new Rule(ALLTOALL, "direct").ranks(1, 64).upTo(32 * KIB),
        new Rule(ALLTOALL, "pairwise"),
        new Rule(ALLTOALLV, "direct").ranks(1, 32),
        new Rule(ALLTOALLV, "pairwise"),
        new Rule(REDUCE_SCATTER, "direct").oneHost().ranks(1, 16),
        new Rule(REDUCE_SCATTER, "circulant").commutative().upTo(256 * KIB),
        new Rule(REDUCE_SCATTER, "recursive-halving").upTo(8 * KIB),
        new Rule(REDUCE_SCATTER, "pairwise"),
        new Rule(SCAN, "linear").ranks(1, 3),
        new Rule(SCAN, "recursive-doubling"),
        new Rule(EXSCAN, "linear").ranks(1, 4),
        new Rule(EXSCAN, "recursive-doubling"),
    };

    private Selection() {}

    static String choose(Call call) {
        Hosts hosts = call.hosts();
        boolean isLikeTheSweep = hosts.count() > 1 && !hosts.crowded() && hosts.runs() == hosts.count();
        String swept = isLikeTheSweep ? SweptChoice.of(call) : null;
        if (swept != null) {
            return swept;
        }
        for (Rule rule : RULES) {
            if (rule.suits(call)) {
                return rule.algorithm();
            }
        }
        throw new IllegalStateException(
                "no rule chooses an algorithm for " + call.collective().label());
    }
}
