package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.jmpi.core.memory.NativeSupport;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The fabric's Java twin of the JNI library's calls, under the checks that the library's own calls get. */
@Tag("process")
class WithoutLibraryTest {
    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP"})
    void ordersMetersPullsWakesAndLeaves(Transport transport) {
        run(transport, 2, "contract");
    }

    @Test
    void returnsCreditAndRevokesPulls() {
        run(Transport.TCP, 1, "endpoints");
    }

    /** The library is looked for by the name of the system. */
    private static void run(Transport transport, int ranks, String checks) {
        Job.of(Rank.class, ranks)
                .transport(transport)
                .jvmOptions("-Dos.name=Linux-bare")
                .args(checks)
                .run()
                .assertSuccess();
    }

    static final class Rank {
        private Rank() {}

        static void main(String[] args) throws Exception {
            assertNotNull(NativeSupport.whyNoLibrary());
            if (args[0].equals("contract")) {
                BareRank.main(args);
            } else {
                SendSlotsTest.Flood.main();
                LostPeerTest.Reader.main(new String[] {"dead"});
                RevokedPullTest.Revoker.main();
            }
        }
    }
}
