package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;

class VerbsQueuesTest {
    private static final VerbsLimits CONNECTX = new VerbsLimits(4_194_303, 32_767);
    private static final VerbsLimits SOFT_ROCE = new VerbsLimits(32_767, 1_048_576);
    private static final VerbsLimits IWARP = new VerbsLimits(3_276_800, 0);

    @Test
    void theCompletionQueueHoldsAllThatAJobCanHaveInFlight() {
        VerbsQueues shared = plan(4096, CONNECTX);
        assertTrue(shared.completions() >= shared.receives() + 4095L * shared.sends());
        VerbsQueues own = plan(4096, IWARP);
        assertTrue(own.completions() >= 4095L * (own.receives() + own.sends()));
    }

    @Test
    void butNoMoreThanTheDeviceTakes() {
        for (VerbsLimits limits : new VerbsLimits[] {CONNECTX, SOFT_ROCE, IWARP}) {
            long completions = plan(100_000, limits).completions();
            assertTrue(
                    completions <= limits.completions() && completions > limits.completions() - 100, limits::toString);
        }
    }

    @Test
    void onlyADeviceThatCanShareItsReceiveQueueDoes() {
        assertEquals("1", plan(8, SOFT_ROCE).variables().get("FI_OFI_RXM_USE_SRX"));
        assertFalse(plan(8, IWARP).variables().containsKey("FI_OFI_RXM_USE_SRX"));
        assertEquals(100, plan(8, new VerbsLimits(32_767, 100)).receives());
    }

    @Test
    void aSmallJobFitsSixtyFourMibibytesAndAPeerAddsLittle() {
        assertTrue(plan(256, CONNECTX).lockedBytes(256) <= 64 << 20);
        assertTrue(plan(32, IWARP).lockedBytes(32) <= 64 << 20);
        assertTrue(plan(1000, CONNECTX).lockedBytes(1000) < 90 << 20);
        assertTrue(plan(1000, IWARP).lockedBytes(1000) > 999L * 16 * Packet.DEVICE_BYTES);
    }

    @Test
    void theUsersVariablesCount() {
        VerbsQueues queues =
                VerbsQueues.plan(1000, CONNECTX, Map.of("FI_OFI_RXM_USE_SRX", "off", "FI_OFI_RXM_MSG_RX_SIZE", "128"));
        assertTrue(queues.lockedBytes(1000) > 999 * 2_100_000L);
        assertEquals(plan(8, CONNECTX), VerbsQueues.plan(8, CONNECTX, Map.of("FI_OFI_RXM_MSG_TX_SIZE", "0")));
    }

    private static VerbsQueues plan(int ranks, VerbsLimits limits) {
        return VerbsQueues.plan(ranks, limits, Map.of());
    }
}
