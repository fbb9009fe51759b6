package io.jmpi.core.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/** A reader sees all of a frame or none. The results are what it had received during the race, and after it. */
public final class RingStress {
    private RingStress() {}

    /** A payload in the frame's own slot, from a lane's only writer. */
    @JCStressTest
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "The reader came first")
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "The writer came first")
    @Outcome(expect = FORBIDDEN, desc = "A torn, lost or repeated frame")
    @State
    public static class Inline {
        private final Channel channel = Channel.take(RingLayout.INLINE_BYTES, false);

        @Actor
        public void writer() {
            channel.write();
        }

        @Actor
        public void reader(II_Result result) {
            result.r1 = channel.read();
        }

        @Arbiter
        public void afterwards(II_Result result) {
            result.r2 = channel.giveBack();
        }
    }

    /** A payload in the data area, from a writer that claims its space as in an inbox. */
    @JCStressTest
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "The reader came first")
    @Outcome(id = "1, 1", expect = ACCEPTABLE, desc = "The writer came first")
    @Outcome(expect = FORBIDDEN, desc = "A torn, lost or repeated frame")
    @State
    public static class OutOfLine {
        private final Channel channel = Channel.take(320, true);

        @Actor
        public void writer() {
            channel.write();
        }

        @Actor
        public void reader(II_Result result) {
            result.r1 = channel.read();
        }

        @Arbiter
        public void afterwards(II_Result result) {
            result.r2 = channel.giveBack();
        }
    }
}
