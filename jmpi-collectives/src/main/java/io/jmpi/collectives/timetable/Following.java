package io.jmpi.collectives.timetable;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.collectives.timetable.Timetable.Move;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Turns a timetable into one rank's schedule. A rank posts a step's receives only when its earlier steps are over, and
 * sends are synchronous, so a transfer ends only after both its ranks have reached its step.
 *
 * <p>Every rank has exactly one {@link Step.AwaitAll} for each step, even an idle one, and its sends are in the file's
 * order. The simulator relies on both, to line up the ranks' steps and to find a send's path.
 */
public final class Following {
    /** The {@link Schedule#algorithm} of whatever follows a file. */
    public static final String ALGORITHM = "schedule";

    private Following() {}

    /**
     * Appends the steps, and ends the schedule.
     *
     * @param outgoing this rank's own message, by receiver
     * @param incoming where a message lands and is forwarded from, by origin
     */
    static Schedule follow(
            Timetable timetable,
            int rank,
            Schedule.Builder schedule,
            IntFunction<Slice> outgoing,
            IntFunction<Slice> incoming) {
        for (List<Move> step : timetable.steps()) {
            for (Move move : step) {
                if (move.to() == rank) {
                    schedule.receive(move.from(), incoming.apply(move.origin()));
                }
            }
            for (Move move : step) {
                if (move.from() == rank) {
                    Slice message = move.origin() == rank ? outgoing.apply(move.to()) : incoming.apply(move.origin());
                    schedule.send(move.to(), message, Step.SendProtocol.SYNCHRONOUS);
                }
            }
            schedule.awaitAll();
        }
        return schedule.build(ALGORITHM);
    }

    /** {@code context} starts the message of an exception. */
    static Timetable read(Path file, String context) {
        try {
            return Timetable.read(file);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.ARG, context + e.getMessage(), e);
        }
    }
}
