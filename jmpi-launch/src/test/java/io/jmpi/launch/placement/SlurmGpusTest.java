package io.jmpi.launch.placement;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class SlurmGpusTest {
    private static final String NODES = """
               JOB_GRES=gpu:11
                 Nodes=n[1-2],m7 CPU_IDs=0-1 Mem=0 GRES=gpu:2(IDX:0-1)
                 Nodes=big CPU_IDs=0-3 Mem=0 GRES=nic:9,gpu:a100:3(IDX:0,2-3),gpu:2080:1(IDX:1)
                 Nodes=small CPU_IDs=0 Mem=0 GRES=gpu:1
            """;

    @Test
    void aStepAsksForWhatAllOfItsNodesHave() {
        SlurmGpus gpus = new SlurmGpus(NODES + "   TresPerJob=gres/gpu:11\n");
        assertEquals(2, gpus.onEachOf(List.of("n2", "m7", "big")));
        assertEquals(4, gpus.onEachOf(List.of("big")));
        assertEquals(1, gpus.onEachOf(List.of("n1", "small")));
        assertEquals(0, gpus.onEachOf(List.of("n1", "unknown")));
    }

    @Test
    void aRequestByNodeIsLeftAlone() {
        assertEquals(0, new SlurmGpus(NODES + "   TresPerNode=gres:gpu:2\n").onEachOf(List.of("n1")));
    }
}
