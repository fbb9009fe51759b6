package io.jmpi.tune.session;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.core.schedule.Collective;
import io.jmpi.profile.TunedProfile.Verdict;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.trace.Summary;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CollectiveParametersTest {
    private static final String SHORT = "jmpi.collective.allreduce[5..8][ranks 4][hosts 2]";
    private static final String LONG = "jmpi.collective.allreduce[524289..1048576][ranks 4][hosts 2]";

    private static List<String> names(List<Verdict> verdicts) {
        Summary summary = new Summary(
                List.of(),
                new Summary.Traffic(0, 0),
                List.of(),
                List.of(
                        new Summary.CollectiveUse(Collective.ALLREDUCE, 4, 8, 400, 3200, 100),
                        new Summary.CollectiveUse(Collective.ALLREDUCE, 4, 1 << 20, 400, 400L << 20, 100),
                        new Summary.CollectiveUse(Collective.ALLTOALL, 4, 1 << 20, 4, 4L << 20, 100)),
                List.of(),
                List.of(new Summary.RankTime(0, 400, 300, 300)));
        return CollectiveParameters.besideRaces(summary, Set.of(), verdicts).stream()
                .map(Parameter::name)
                .toList();
    }

    @Test
    void wholeRunsGoOnlyToNewWinnersAndToCallsWithNoRace() {
        assertEquals(
                List.of(LONG, "jmpi.collective.alltoall[524289..1m]"),
                names(List.of(new Verdict(SHORT, "star", true), new Verdict(LONG, "ring", false))));
    }

    @Test
    void aProgramWithNoBroadcastHasNoPieceSize() {
        assertFalse(names(List.of()).contains("jmpi.collective.piece"));
    }
}
