package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.Request;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How a rank leaves a job that runs in this JVM. */
class SessionOnThreadsTest {
    @Test
    @Timeout(60)
    void closeCancelsWhatIsUnmatchedAndRefusesMore() {
        MpiSession session = Mpi.init();
        Comm world = session.world();
        assertEquals(1, world.size());
        Request receive = world.irecv(Buf.of(new int[1]), 0, 0);
        session.close();
        session.close();
        assertTrue(receive.await().cancelled());
        assertFails(ErrorClass.COMM, () -> world.send(new int[1], 0, 0), "closed");
    }
}
