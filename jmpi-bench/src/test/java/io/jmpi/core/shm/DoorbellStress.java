package io.jmpi.core.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZZ_Result;

/**
 * A sender publishes a frame while the owner gets ready to sleep. The results are whether the sender must wake the
 * helper, whether the doorbell tells the owner to poll, and whether the owner then sees the frame.
 */
public final class DoorbellStress {
    private DoorbellStress() {}

    @JCStressTest
    @Outcome(id = "true, false, .*", expect = ACCEPTABLE, desc = "The sender wakes the helper")
    @Outcome(id = "false, true, true", expect = ACCEPTABLE, desc = "The owner polls, and finds the frame")
    @Outcome(expect = FORBIDDEN, desc = "A lost wake-up, or both came second")
    @State
    public static class Urgent {
        private final Channel channel = Channel.take(Long.BYTES, false);

        @Actor
        public void sender(ZZZ_Result result) {
            channel.write();
            result.r1 = channel.doorbell.mustWake(true);
        }

        @Actor
        public void owner(ZZZ_Result result) {
            result.r2 = !channel.doorbell.arm(false);
            result.r3 = channel.hasFrame();
        }

        @Arbiter
        public void afterwards(ZZZ_Result result) {
            channel.giveBack();
        }
    }

    @JCStressTest
    @Outcome(id = "true, false, .*", expect = ACCEPTABLE, desc = "The sender wakes the helper")
    @Outcome(id = "false, false, true", expect = ACCEPTABLE, desc = "The owner finds the frame")
    @Outcome(expect = FORBIDDEN, desc = "A lost wake-up, or a ring before the owner was ready")
    @State
    public static class AnyFrame {
        private final Channel channel = Channel.take(Long.BYTES, false);

        @Actor
        public void sender(ZZZ_Result result) {
            channel.write();
            result.r1 = channel.doorbell.mustWake(false);
        }

        @Actor
        public void owner(ZZZ_Result result) {
            result.r2 = !channel.doorbell.arm(true);
            result.r3 = channel.hasFrame();
        }

        @Arbiter
        public void afterwards(ZZZ_Result result) {
            channel.giveBack();
        }
    }
}
