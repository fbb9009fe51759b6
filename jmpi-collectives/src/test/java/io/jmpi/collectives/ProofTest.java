package io.jmpi.collectives;

import static io.jmpi.core.schedule.Collective.ALLREDUCE;
import static io.jmpi.core.schedule.Collective.BARRIER;
import static io.jmpi.core.schedule.Collective.BCAST;
import static io.jmpi.core.schedule.Collective.GATHERV;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step.SendProtocol;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** The proof rejects broken schedules, each for its own reason. */
class ProofTest {
    private static final Slice IN = Slice.input(0, 2);
    private static final Slice OUT = Slice.output(0, 2);

    @Test
    void sendsThatRelyOnBuffering() {
        assertRejected("deadlock", pair(ALLREDUCE), (call, steps) -> {
            steps.await(steps.send(1 - call.rank(), IN));
            steps.receiveReduce(1 - call.rank(), IN, OUT, call.rank() == 1);
        });
    }

    @Test
    void aMissingMessage() {
        assertRejected("wrong result", pair(BCAST), (_, _) -> {});
    }

    @Test
    void operandsInTheWrongOrder() {
        BiConsumer<Call, Schedule.Builder> descending = (call, steps) -> exchange(call, steps, call.rank() == 0);
        check(pair(ALLREDUCE), descending);
        Problem ordered = new Problem(ALLREDUCE, Layout.ONE_HOST.of(2), 0, 2, false, Problem.InPlace.NOWHERE, false);
        assertRejected("wrong result", ordered, descending);
    }

    @Test
    void anOperandTwice() {
        assertRejected("wrong result", pair(ALLREDUCE), (_, steps) -> steps.reduce(IN, IN, OUT));
    }

    @Test
    void anotherOrderOnEachRank() {
        assertRejected("different orders", pair(ALLREDUCE), (call, steps) -> exchange(call, steps, true));
    }

    @Test
    void aReceiveIntoWhatIsBeingSentInPlace() {
        Problem inPlace = new Problem(ALLREDUCE, Layout.ONE_HOST.of(2), 0, 2, false, Problem.InPlace.EVERYWHERE, true);
        assertRejected("unfinished transfer", inPlace, (call, steps) -> exchange(call, steps, call.rank() == 1));
    }

    @Test
    void aReadBeforeTheAwait() {
        assertRejected("unfinished receive", pair(ALLREDUCE), (call, steps) -> {
            exchange(call, steps, call.rank() == 1);
            steps.copy(OUT, steps.scratch(2));
        });
    }

    @Test
    void undefinedScratch() {
        assertRejected("undefined", pair(ALLREDUCE), (_, steps) -> steps.copy(steps.scratch(2), OUT));
    }

    @Test
    void aWriteIntoAGap() {
        assertRejected("outside the output", Problem.plain(GATHERV, Layout.ONE_HOST.of(2), 0, 4), (call, steps) -> {
            steps.copy(Slice.input(0, 1), Slice.output(call.outputBlock(0).count(), 1));
        });
    }

    @Test
    void aBarrierThatOneRankCanLeaveEarly() {
        assertRejected("can leave", pair(BARRIER), (call, steps) -> {
            if (call.rank() == 0) {
                steps.send(1, Slice.EMPTY);
            } else {
                steps.receive(0, Slice.EMPTY);
            }
        });
    }

    @Test
    void aReadySendNeedsNewsOfItsReceive() {
        check(pair(BCAST), (call, steps) -> readyAfterSignal(call, steps, true));
        assertRejected("ready send", pair(BCAST), (call, steps) -> readyAfterSignal(call, steps, false));
    }

    private static void readyAfterSignal(Call call, Schedule.Builder steps, boolean postsFirst) {
        if (call.rank() == 0) {
            steps.await(steps.receive(1, Slice.EMPTY));
            steps.send(1, OUT, SendProtocol.READY);
        } else if (postsFirst) {
            steps.receive(0, OUT);
            steps.send(0, Slice.EMPTY);
        } else {
            steps.send(0, Slice.EMPTY);
            steps.receive(0, OUT);
        }
    }

    private static void exchange(Call call, Schedule.Builder steps, boolean messageIsLeft) {
        steps.send(1 - call.rank(), IN);
        steps.receiveReduce(1 - call.rank(), IN, OUT, messageIsLeft);
    }

    private static Problem pair(Collective collective) {
        return Problem.plain(collective, Layout.ONE_HOST.of(2), 0, 2);
    }

    private static void check(Problem problem, BiConsumer<Call, Schedule.Builder> algorithm) {
        Proof.checkAlgorithm(
                call -> {
                    Schedule.Builder steps = new Schedule.Builder();
                    algorithm.accept(call, steps);
                    return steps.build("sample");
                },
                problem);
    }

    private static void assertRejected(String reason, Problem problem, BiConsumer<Call, Schedule.Builder> algorithm) {
        String message = assertThrows(AssertionError.class, () -> check(problem, algorithm))
                .getMessage();
        assertTrue(message.contains(reason), message);
    }
}
