package com.example;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;

public class Sum {
    public static void main(String[] arguments) {
        Mpi.run(world -> {
            long sum = ofRanks(world);
            if (world.rank() == 0) {
                IO.println(sum + " in " + Mpi.class.getModule().getName());
            }
        });
    }

    /** Sums an array that is large enough to be pinned. */
    static long ofRanks(Comm world) {
        long[] data = new long[1 << 17];
        Arrays.fill(data, world.rank());
        world.allreduce(Buf.of(data), Op.SUM);
        return data[data.length - 1];
    }
}
