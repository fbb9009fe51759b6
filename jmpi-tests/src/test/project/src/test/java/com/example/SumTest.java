package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;

class SumTest {
    @MpiTest(ranks = 4)
    void asThreads(Comm world) {
        assertEquals(6, Sum.ofRanks(world));
    }

    @MpiTest(ranks = 4, fork = true)
    void asProcesses(Comm world) {
        Sum.main(new String[0]);
        assertEquals(6, Sum.ofRanks(world));
    }
}
