package io.jmpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.datatype.Packer;
import io.jmpi.spi.Views;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** Two ranks that share a copy, and some collectives, deliver the second part of a record before the first. */
class TornRecordTest {
    record Range(int low, int high) {
        Range {
            if (low > high) {
                throw new IllegalArgumentException(low + " is above " + high);
            }
        }
    }

    private final Range[] ranges = new Range[1];
    private final Packer packer = (Packer) Views.ofRecords(ranges).base();

    private void deliverBackwards(int low, int high) {
        MemorySegment wire = MemorySegment.ofArray(new int[] {low, high});
        packer.unpack(wire, 4, 4, 4);
        packer.unpack(wire, 0, 0, 4);
    }

    @Test
    void halfAValueMayBeRefused() {
        deliverBackwards(-9, -5);
        assertEquals(new Range(-9, -5), ranges[0]);
    }

    @Test
    void theRefusalOfAWholeValueIsReported() {
        assertThrows(IllegalStateException.class, () -> deliverBackwards(9, 5));
    }
}
