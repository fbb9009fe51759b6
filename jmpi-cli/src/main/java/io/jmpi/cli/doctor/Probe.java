package io.jmpi.cli.doctor;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Does a host's checks and measurements, one at a time. After a {@link Failure} it can only be closed. */
interface Probe extends AutoCloseable {
    Facts inspect(Part part, Deadline deadline) throws Failure, InterruptedException;

    Speed speed(Deadline deadline) throws Failure, InterruptedException;

    /** Returns the name of the port at which partners find this host. */
    String listen(Deadline deadline) throws Failure, InterruptedException;

    /**
     * Times the link to a partner, whose probe does the same.
     *
     * @param round the same at both ends, and higher than in any earlier call
     * @param partnersPort null if the partner calls
     * @param time after which the link counts as failed
     */
    Reading link(int round, @Nullable String partnersPort, Duration time) throws Failure, InterruptedException;

    @Override
    void close();

    /** The parts of {@link HostCheck}. */
    enum Part {
        SYSTEM("looking at the system"),
        TRIAL_JOB("running a job of two ranks"),
        FABRIC("looking at libfabric");

        final String activity;

        Part(String activity) {
            this.activity = activity;
        }
    }

    /** The probe has thrown, crashed or hung. The message is a sentence for the report. */
    final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }
}
