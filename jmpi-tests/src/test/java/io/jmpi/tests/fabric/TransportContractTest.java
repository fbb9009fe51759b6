package io.jmpi.tests.fabric;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The assertions are in {@link BareRank}. */
@Tag("process")
class TransportContractTest {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SHM")
    void ordersMetersPullsWakesAndLeaves(Transport transport) {
        Job.of(BareRank.class, 2).transport(transport).args("contract").run().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void dropsPacketsWithAnotherJobKey(Transport transport) {
        Job.of(BareRank.class, 2).transport(transport).args("keys").run().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP", "TCP_LIBFABRIC2"})
    void losesAPeerThatTakesNoConnection(Transport transport) {
        Job.of(BareRank.class, 2)
                .transport(transport)
                .setting("jmpi.fabric.connect-timeout", "1")
                .args("absent")
                .run()
                .assertSuccess();
    }
}
