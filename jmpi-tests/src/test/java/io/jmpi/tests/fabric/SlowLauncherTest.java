package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("process")
class SlowLauncherTest {
    @Test
    void noCallOfTheTransportWaitsForTheLauncher() {
        Job.of(Sender.class, 1).transport(Transport.TCP).run().assertSuccess();
    }

    /** Rank 0's launcher gives the card of rank 1 at once, holds back that of rank 2, and has lost that of rank 3. */
    static final class Sender {
        private Sender() {}

        static void main() {
            CountDownLatch answer = new CountDownLatch(1);
            List<Bootstrap> bootstraps = new ArrayList<>(Bootstraps.forThreads(4));
            bootstraps.set(0, slow(bootstraps.getFirst(), answer));
            try (Endpoints job = new Endpoints(bootstraps)) {
                Endpoints.Rank sender = job.rank(0);
                assertTrue(sender.trySend(1, 10, 0) && sender.trySend(2, 20, 0) && sender.trySend(2, 21, 8));
                job.runUntil("reach the known peer", () -> job.rank(1).received.equals(List.of(10L)));
                assertEquals(List.of(), job.rank(2).received);

                answer.countDown();
                job.runUntil("reach the other", () -> job.rank(2).received.equals(List.of(20L, 21L)));
                assertNull(job.loss());

                assertTrue(sender.trySend(3, 30, 0));
                job.runUntil("give up the third", () -> sender.loss != null);
                assertTrue(sender.loss.endsWith("its address cannot be read: no such card"), sender.loss);
                assertFalse(sender.trySend(3, 31, 0));
            }
        }

        private static Bootstrap slow(Bootstrap real, CountDownLatch answer) {
            Class<?>[] types = {Bootstrap.class};
            return (Bootstrap) Proxy.newProxyInstance(Sender.class.getClassLoader(), types, (_, method, arguments) -> {
                if (method.getName().equals("get") && arguments[0].equals(2)) {
                    answer.await();
                } else if (method.getName().equals("get") && arguments[0].equals(3)) {
                    throw new MpiException(ErrorClass.OTHER, "no such card");
                }
                return method.invoke(real, arguments);
            });
        }
    }
}
