package io.jmpi.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.launch.Accusations.Standing;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class AccusationsTest implements Accusations.Ranks {
    private static final int SLOW = 7;
    private static final int DEAD = 8;
    private static final int FINISHED = 9;

    private final BlockingQueue<String> verdicts = new LinkedBlockingQueue<>();
    private volatile boolean slowHostAnswers;

    @Test
    void theMostInvolvedGoFirstAndOfEqualsTheAccused() throws InterruptedException {
        Accusations accusations = new Accusations(this);
        for (int[] pair : new int[][] {{DEAD, 0}, {0, DEAD}, {0, FINISHED}, {5, 6}, {5, 6}, {1, 2}, {1, 3}, {4, 1}}) {
            accusations.add(new RankId("job", pair[0]), new RankId("job", pair[1]), "silence");
        }
        assertEquals(
                List.of(
                        "announce 9",
                        "kill 1: it cannot reach rank 2: silence",
                        "kill 6: rank 5 cannot reach it: silence"),
                List.of(verdicts.take(), verdicts.take(), verdicts.take()));
        // It waits for the round to end.
        accusations.add(new RankId("job", DEAD), new RankId("job", 0), "silence");
        assertEquals(List.of(), List.copyOf(verdicts));
    }

    @Test
    void aDisputeWaitsForTheHostOfTheAccusedAndHoldsUpNoOther() throws InterruptedException {
        Accusations accusations = new Accusations(this);
        accusations.add(new RankId("job", 0), new RankId("job", SLOW), "silence");
        accusations.add(new RankId("job", 1), new RankId("job", 2), "silence");
        assertEquals("kill 2: rank 1 cannot reach it: silence", verdicts.take());
        slowHostAnswers = true;
        assertEquals("kill 7: rank 0 cannot reach it: silence", verdicts.take());
    }

    @Override
    public BooleanSupplier pingHostOf(RankId rank) {
        return () -> rank.rank() != SLOW || slowHostAnswers;
    }

    @Override
    public Standing standingOf(RankId rank) {
        return rank.rank() == DEAD ? Standing.GONE : rank.rank() == FINISHED ? Standing.FINISHED : Standing.LIVING;
    }

    @Override
    public void announce(RankId rank) {
        verdicts.add("announce " + rank.rank());
    }

    @Override
    public void remove(RankId rank, String reason) {
        verdicts.add("kill " + rank.rank() + ": " + reason);
    }
}
