package io.jmpi.bench.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BreadthTest {
    /** Each kernel checks the data that it gets. A third rank stands by in the rows between two. */
    @Test
    void everyRowHasAKernelThatDelivers() {
        List<String> names = RowSet.BREADTH.rows().stream().map(Row::name).toList();
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream figures = new PrintStream(printed, true, UTF_8);
        Mpi.runThreads(3, world -> new Breadth(world, names, 0, figures).run());
        assertEquals(
                names,
                printed.toString(UTF_8)
                        .lines()
                        .map(line -> line.split("\t", -1)[0])
                        .toList());
    }
}
