package io.jmpi.cli.doctor;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Finds out whom a fence waits for, which no launcher tells: the ranks that wait there call a port of rank 0, past the launcher. */
final class RollCall {
    /** Between the calls of two ranks, so that they do not crowd each other out of the port. */
    static final Duration SPACING = Duration.ofMillis(1);

    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(300);

    private RollCall() {}

    /**
     * Returns by rank what the callers have brought.
     *
     * @param silence after which nobody else is expected
     * @param needless whether the fence has ended after all
     */
    static Map<Integer, byte[]> take(Port port, int callers, Duration silence, BooleanSupplier needless) {
        Map<Integer, byte[]> values = new HashMap<>();
        for (Deadline end = Deadline.in(silence);
                values.size() < callers && !end.isPast() && !needless.getAsBoolean(); ) {
            try (PortLine line = port.accept(check(end, needless))) {
                ByteBuffer entry = ByteBuffer.wrap(line.swap(new byte[0], Deadline.in(silence.dividedBy(2))::check));
                values.put(entry.getInt(), Arrays.copyOfRange(entry.array(), Integer.BYTES, entry.limit()));
                end = Deadline.in(silence);
            } catch (MpiException _) {
                // The time is up, or this caller is gone and counts as missing.
            }
        }
        return values;
    }

    /** Tries until rank 0 has the value, the time is up or the call is needless. */
    static void answer(String port, Settings settings, int rank, byte[] value, Deadline end, BooleanSupplier needless) {
        byte[] entry = ByteBuffer.allocate(Integer.BYTES + value.length)
                .putInt(rank)
                .put(value)
                .array();
        Runnable check = check(end, needless);
        LockSupport.parkNanos(SPACING.multipliedBy(rank).toNanos());
        while (!end.isPast() && !needless.getAsBoolean()) {
            try (PortLine line = FabricProvider.required().callPort(port, settings, check)) {
                line.swap(entry, check);
                return;
            } catch (MpiException _) {
                LockSupport.parkNanos(BETWEEN_ATTEMPTS.toNanos());
            }
        }
    }

    private static Runnable check(Deadline end, BooleanSupplier needless) {
        return () -> {
            end.check();
            if (needless.getAsBoolean()) {
                throw new MpiException(ErrorClass.PORT, "the fence has ended");
            }
        };
    }
}
