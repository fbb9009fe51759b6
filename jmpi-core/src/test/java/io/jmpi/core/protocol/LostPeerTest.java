package io.jmpi.core.protocol;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.core.operation.Context;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.runtime.Wiring;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the floors above make of a peer that the protocol gives up. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LostPeerTest {
    private final Wire wire = new Wire();
    private final Host host = new Host(0, new Mailbox[] {Mailbox.inProcess(0), null}, false);
    private final Floors floors = new Floors(
            new Wiring(0, 2, wire, new BitSet(), null, host, new Hosts(new int[2], false), 0),
            new Settings(Map.of(), Map.of()),
            new Scheduler(host));
    private final Context world = floors.home.world;

    @Test
    void closingDoesNotRepeatALossThatACallHasThrown() {
        wire.dying = 1;
        MpiException thrown = assertThrows(
                MpiException.class, () -> world.gateway.receive(world, new byte[1], 0, 1, ElementType.BYTE, 1, 0));
        assertEquals(ErrorClass.PROC_ABORTED, thrown.errorClass());
        floors.watch.leave();
        assertNull(floors.engine.health.leftToReport());
    }

    @Test
    void closingReportsALossThatNoCallHasThrown() {
        floors.engine.runLocked(() -> floors.engine.protocol.failPeer(1, "it was killed"));
        floors.watch.leave();
        assertNotNull(floors.engine.health.leftToReport());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anArenaIsNotFreedWhileANetworkMayReadIt(boolean readsOn) {
        wire.readsOn = readsOn;
        Arena arena = floors.home.newArena();
        MemorySegment data = arena.allocate(4 * Wire.EAGER_BYTES);
        Request send = world.gateway.isend(world, data, 0, data.byteSize(), ElementType.BYTE, 1, 0);
        wire.dying = 1;
        assertThrows(MpiException.class, send::await);
        arena.close();
        assertEquals(readsOn, data.scope().isAlive());
    }
}
