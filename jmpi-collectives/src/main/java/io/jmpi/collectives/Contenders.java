package io.jmpi.collectives;

import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import java.util.ArrayList;
import java.util.List;

/** The algorithms that a tuned job tries. Like a rule, it looks only at what all ranks of a call agree on. */
final class Contenders {
    /** Where one rank talks to all others at once, a trial on more would cost much time, and a connection to each. */
    private static final int MOST_DIRECT_RANKS = 64;

    /** A trial must not fill the heap of a program that fits with the default. */
    private static final long MOST_SCRATCH_BYTES = 16 << 20;

    private static final List<String> PIPELINED = List.of("circulant", "chain", "circuit");
    private static final List<Long> PIECE_BYTES = List.of(8L << 10, 32L << 10, 128L << 10, 512L << 10);

    private Contenders() {}

    static List<Algorithm> beside(Algorithm usual, Call call) {
        List<Algorithm> all = new ArrayList<>(List.of(usual));
        for (String name : Catalogue.names(call.collective())) {
            if (!name.equals(usual.name())
                    && Rule.wherePossible(call.collective(), name).suits(call)
                    && isWorthATrial(name, call)) {
                all.add(new Algorithm(name, 0));
            }
        }
        return all;
    }

    private static boolean isWorthATrial(String name, Call call) {
        boolean holdsAllBlocks = switch (call.collective()) {
            case REDUCE, ALLREDUCE -> name.equals("direct") || name.equals("star");
            case GATHER, SCATTER -> name.equals("binomial");
            case ALLTOALL -> name.equals("bruck");
            default -> false;
        };
        if (holdsAllBlocks && call.agreedBytes() > MOST_SCRATCH_BYTES / call.size()) {
            return false;
        }
        return switch (name) {
            case "two-level" -> call.hosts().count() > 1 && call.hosts().count() < call.size();
            case "direct", "direct-blocks", "star" -> call.size() <= MOST_DIRECT_RANKS;
            default -> true;
        };
    }

    static List<Algorithm> inPieces(Algorithm algorithm, Call call) {
        List<Algorithm> all = new ArrayList<>(List.of(algorithm));
        if (call.collective() == Collective.BCAST && PIPELINED.contains(algorithm.name())) {
            for (long bytes : PIECE_BYTES) {
                if (2 * bytes <= call.agreedBytes() && bytes != algorithm.pieceBytes()) {
                    all.add(new Algorithm(algorithm.name(), bytes));
                }
            }
        }
        return all;
    }
}
