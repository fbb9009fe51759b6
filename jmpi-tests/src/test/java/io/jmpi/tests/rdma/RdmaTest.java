package io.jmpi.tests.rdma;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Provider;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** RDMA on real libfabric, whose providers on sockets are made to take the paths of a device. */
@Tag("process")
public class RdmaTest {
    public static final String AS_DEVICE = "-Dio.jmpi.fabric.device=true";

    private static Job job(Class<?> main, int ranks, Transport transport) {
        return Job.of(main, ranks).transport(transport).jvmOptions("-XX:TieredStopAtLevel=1");
    }

    @ParameterizedTest
    @CsvSource({
        "TCP,device,false",
        "TCP_LIBFABRIC2,device,true",
        "TCP,sockets,true",
        "TCP_LIBFABRIC2,sockets,false",
        "SOCKETS,device,false",
        "SOCKETS,sockets,false",
        "SOCKETS_LIBFABRIC2,device,false"
    })
    void movesRegistersAndCopiesAsItSays(Transport transport, String paths, boolean always) {
        Requires.longFormsIf(!always);
        Job job = job(RdmaChecks.class, 3, transport).args(paths);
        if (paths.equals("device")) {
            job.jvmOptions(AS_DEVICE);
        }
        assertEquals(RdmaChecks.OUTPUT, job.run().assertSuccess().stdout());
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "RXD.*")
    void soItDoesInTheModesOfOtherProviders(Provider provider) {
        Requires.longFormsIf(provider != Provider.POSING_AS_CXI);
        Job job = Job.of(RdmaChecks.class, 2)
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .args("device");
        assertEquals(
                RdmaChecks.OUTPUT, provider.command(job).run().assertSuccess().stdout());
    }

    @Test
    void aRevocationEndsAGetFromASilentTarget() {
        job(PausedTarget.class, 2, Transport.TCP).jvmOptions(AS_DEVICE).run().assertSuccess();
    }

    /** The library is looked for by the name of the system. */
    @Test
    void soItDoesWithoutTheJniLibrary() {
        Job job = job(RdmaChecks.class, 2, Transport.TCP).jvmOptions(AS_DEVICE, "-Dos.name=Linux-bare");
        assertEquals(RdmaChecks.OUTPUT, job.args("device").run().assertSuccess().stdout());
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void randomTrafficHoldsInThePipeline(Transport transport) {
        Requires.longFormsIf(transport != Transport.TCP_LIBFABRIC2);
        String output = job(RandomTraffic.class, 3, transport)
                .jvmOptions(AS_DEVICE)
                .args(Long.getLong("jmpitest.seed", 1), Requires.ALL ? 1000 : 100, 3_000_000)
                .run()
                .assertSuccess()
                .stdout();
        assertTrue(output.matches("(?s).*fabric.bytes.staged=[1-9].*"), output);
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void survivorsFreeTheWindowAndGoOn(Transport transport) {
        Requires.longFormsIf(transport != Transport.TCP_LIBFABRIC2);
        Job job = job(RdmaSurvivors.class, 4, transport).jvmOptions(AS_DEVICE).setting("jmpi.survive", "on");
        assertEquals("ok\n".repeat(3), job.run().assertSuccess().stdout());
    }
}
