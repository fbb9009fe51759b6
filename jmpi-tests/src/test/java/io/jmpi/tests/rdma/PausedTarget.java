package io.jmpi.tests.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Window;
import java.io.IOException;

/** Rank 0 stops rank 1's process under a get, and lets it go on only once a revocation has ended that. */
final class PausedTarget {
    private static final int LONGS = 1 << 17;

    private PausedTarget() {}

    static void main() {
        Mpi.run(world -> {
            long[] target = {ProcessHandle.current().pid()};
            world.bcast(Buf.of(target), 1);
            try (Comm comm = world.dup()) {
                Window window = Window.allocate(comm, LONGS, Datatype.LONG);
                if (world.rank() == 0) {
                    getInVain(comm, window, target[0]);
                }
                world.barrier();
                assertThrows(MpiException.class, window::close);
            }
        });
    }

    private static void getInVain(Comm comm, Window window, long pid) throws IOException, InterruptedException {
        long[] data = new long[LONGS];
        window.lockShared(1);
        window.rget(Buf.of(data), 1, 0).await();
        signal("STOP", pid);
        try {
            Request get = window.rget(Buf.of(data), 1, 0);
            comm.revoke();
            assertEquals(
                    ErrorClass.REVOKED,
                    assertThrows(MpiException.class, get::await).errorClass());
        } finally {
            signal("CONT", pid);
        }
    }

    private static void signal(String name, long pid) throws IOException, InterruptedException {
        assertEquals(
                0,
                new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid)
                        .start()
                        .waitFor());
    }
}
