package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The collectives as their settings name them. */
enum Operation {
    BARRIER,
    BCAST,
    GATHER,
    GATHERV,
    SCATTER,
    SCATTERV,
    ALLGATHER,
    ALLGATHERV,
    ALLTOALL,
    ALLTOALLV,
    REDUCE,
    ALLREDUCE,
    REDUCE_SCATTER,
    SCAN,
    EXSCAN;

    String setting() {
        return "jmpi.collective." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The setting's values, "auto" first, as the error for a wrong one lists them. */
    List<String> algorithms() {
        String message = assertThrows(MpiException.class, () -> Mpi.runThreads(1, Map.of(setting(), "?"), _ -> {}))
                .getMessage();
        Matcher list = Pattern.compile("takes (auto, [^.]+)\\.").matcher(message);
        assertTrue(list.find(), message);
        return List.of(list.group(1).split(", ", -1));
    }

    boolean isRooted() {
        return List.of(BCAST, GATHER, GATHERV, SCATTER, SCATTERV, REDUCE).contains(this);
    }

    /** Only reductions use the operator. */
    void check(Trial trial, Reductions.Operator operator) {
        Reductions reductions = new Reductions(trial, operator);
        switch (this) {
            case BARRIER -> EvenMoves.barrier(trial);
            case BCAST -> EvenMoves.bcast(trial);
            case GATHER -> EvenMoves.gather(trial);
            case GATHERV -> UnevenMoves.gatherv(trial);
            case SCATTER -> EvenMoves.scatter(trial);
            case SCATTERV -> UnevenMoves.scatterv(trial);
            case ALLGATHER -> EvenMoves.allgather(trial);
            case ALLGATHERV -> UnevenMoves.allgatherv(trial);
            case ALLTOALL -> EvenMoves.alltoall(trial);
            case ALLTOALLV -> UnevenMoves.alltoallv(trial);
            case REDUCE -> reductions.reduce();
            case ALLREDUCE -> reductions.allreduce();
            case REDUCE_SCATTER -> reductions.reduceScatter();
            case SCAN -> reductions.scan();
            case EXSCAN -> reductions.exscan();
        }
    }
}
