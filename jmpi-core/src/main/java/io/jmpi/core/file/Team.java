package io.jmpi.core.file;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.spi.Failure;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The ranks of a file, on a communicator of their own. Every collective call starts with a meeting of one shape, so
 * that ranks which disagree on the call find out: most often one closes the file while an exception unwinds. Used by
 * one thread at a time.
 */
final class Team {
    interface Step {
        void run() throws IOException;
    }

    private static final int CALL = 0;
    private static final int NEGATED_CALL = 1;
    private static final int FAILED = 2;
    private static final int VALUES = 3;
    private static final int MOST_VALUES = 6;

    final Comm comm;
    final Faults faults;
    private @Nullable Exception failure;

    /** The ranks have fallen out of step, so no collective can follow. */
    private boolean broken;

    /** Why, if that was a death or a revocation. */
    private @Nullable MpiException barred;

    Team(Comm comm, Faults faults) {
        this.comm = comm;
        this.faults = faults;
    }

    /**
     * Runs a step unless one has failed, and tells whether all is well. A failure is kept for the next meeting, so that
     * no peer is left waiting.
     */
    boolean attempt(Step step) {
        if (failure == null) {
            try {
                step.run();
            } catch (IOException | RuntimeException e) {
                failure = e;
            }
        }
        return failure == null;
    }

    /** Rank 0 runs the step, and all learn how it went. */
    void delegate(String operation, Step step) {
        if (comm.rank() == 0) {
            attempt(step);
        }
        meet(operation);
    }

    /** Waits for all ranks, and throws on all if an attempt failed on any. Returns the maximum of each value. */
    long[] meet(String operation, long... values) {
        Exception mine = failure;
        failure = null;
        if (broken) {
            throw barred != null ? Failure.of(barred).exception(operation, comm.rank()) : outOfStep(operation);
        }
        long[] all = new long[VALUES + MOST_VALUES];
        all[CALL] = operation.hashCode();
        all[NEGATED_CALL] = ~all[CALL];
        all[FAILED] = mine == null ? 0 : comm.size() - comm.rank();
        System.arraycopy(values, 0, all, VALUES, values.length);
        broken = true; // stays so if a peer is lost
        try {
            comm.allreduce(Buf.of(all), Op.MAX);
        } catch (MpiException e) {
            barred = e.isRecoverable() ? e : null;
            throw e;
        }
        if (all[CALL] != ~all[NEGATED_CALL]) {
            throw outOfStep(operation);
        }
        broken = false;
        if (all[FAILED] != 0) {
            throw shared(operation, comm.size() - (int) all[FAILED], mine);
        }
        return Arrays.copyOfRange(all, VALUES, VALUES + values.length);
    }

    /** A meeting that also checks that all ranks give the same values. */
    void agree(String operation, String what, long... values) {
        long[] both = Arrays.copyOf(values, 2 * values.length);
        for (int i = 0; i < values.length; i++) {
            both[values.length + i] = ~values[i];
        }
        long[] greatest = meet(operation, both);
        for (int i = 0; i < values.length; i++) {
            if (greatest[i] != ~greatest[values.length + i]) {
                throw faults.error(ErrorClass.ARG, operation, "the ranks disagree on " + what);
            }
        }
    }

    private MpiException outOfStep(String operation) {
        // The rank that closed it may be unwinding.
        return faults.peersError(
                ErrorClass.FILE, operation, "the ranks made different collective calls, or one closed the file early");
    }

    @SuppressWarnings("EnumOrdinal") // sent within one job only
    private MpiException shared(String operation, int first, @Nullable Exception mine) {
        int errorClass = comm.bcastInt(mine == null ? 0 : Faults.classOf(mine).ordinal(), first);
        Buf<char[]> text = Buf.of((mine == null ? "" : Faults.describe(mine)).toCharArray());
        String detail = new String(comm.broadcasted(text, Datatype.CHAR, first));
        return mine != null
                ? faults.error(operation, mine)
                : faults.error(ErrorClass.values()[errorClass], operation, first, detail, null);
    }
}
