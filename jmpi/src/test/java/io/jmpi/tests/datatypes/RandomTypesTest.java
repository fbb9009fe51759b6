package io.jmpi.tests.datatypes;

import io.jmpi.Mpi;
import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Assertions;

class RandomTypesTest {
    @Property(tries = 1500, seed = "6")
    void boundsAndPackingAgreeWithTheInterpreter(@ForAll long seed) {
        Trial trial = new Trial(seed);
        trial.checkBounds();
        trial.checkPacking();
    }

    @Property(tries = 40, seed = "6")
    void messagesAgreeWithTheInterpreter(@ForAll long seed) {
        Assertions.assertTimeoutPreemptively(
                Duration.ofSeconds(60), () -> Mpi.runThreads(2, world -> new Trial(seed).checkMessages(world)));
    }
}
