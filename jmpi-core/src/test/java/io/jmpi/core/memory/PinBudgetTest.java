package io.jmpi.core.memory;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class PinBudgetTest {
    private static final long MIB = 1 << 20;
    private static final long SMALL = 300 << 10;

    @Test
    void aRegionCountsOnceAndUntilItsLastPinGoes() {
        PinBudget budget = new PinBudget(32 * MIB, MIB, MIB / 2);
        assertTrue(budget.tryCharge(MIB, SMALL));
        assertTrue(budget.tryCharge(2 * MIB, SMALL));
        assertTrue(budget.tryCharge(2 * MIB + SMALL, SMALL));
        assertFalse(budget.tryCharge(3 * MIB, SMALL));
        budget.refund(2 * MIB, SMALL);
        assertFalse(budget.tryCharge(3 * MIB, SMALL));
        budget.refund(2 * MIB + SMALL, SMALL);
        assertTrue(budget.tryCharge(3 * MIB, SMALL));
    }

    @Test
    void aHeapOfFewRegionsPinsOnlyArraysThatHaveTheirOwn() {
        PinBudget budget = new PinBudget(128 * MIB, 32 * MIB, 16 * MIB);
        assertFalse(budget.tryCharge(32 * MIB, 15 * MIB));
        assertTrue(budget.tryCharge(32 * MIB, 16 * MIB));
    }
}
