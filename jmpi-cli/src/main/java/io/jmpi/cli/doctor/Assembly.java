package io.jmpi.cli.doctor;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** How the doctor's ranks talk: through the launcher's store, which needs no network between them, and with a limit on each wait. */
final class Assembly implements AutoCloseable {
    private final Bootstrap launcher;
    private final Settings settings;
    private final Duration delay;
    private @Nullable Port port;

    /** A fence has not ended in time. The launcher's line is stuck in it, so the job can only be aborted. */
    static final class Stall extends Exception {
        private static final long serialVersionUID = 1;

        /** On rank 0, what each rank that waits had brought to the fence. */
        final transient Map<Integer, byte[]> present;

        Stall(Map<Integer, byte[]> present) {
            this.present = present;
        }
    }

    Assembly(Bootstrap launcher, Settings settings, Duration delay) {
        this.delay = delay;
        this.launcher = launcher;
        this.settings = settings;
    }

    /** Returns the bytes. */
    byte[] post(String name, Object value) {
        byte[] bytes = Encoding.encode(value);
        launcher.put(name, bytes);
        return bytes;
    }

    <T> T read(int rank, String name, Class<T> type) {
        return Encoding.decode(launcher.get(rank, name), type);
    }

    /** For rank 0. Returns the name of the port for roll calls, or nothing if there is none: the examiner will find the cause. */
    String openPort(boolean beyondHost) {
        try {
            port = FabricProvider.required().openPort(settings, beyondHost);
            return port.name();
        } catch (MpiException _) {
            return "";
        }
    }

    /**
     * A fence before the ranks know rank 0's port.
     *
     * @param onDelay runs after two thirds of the time
     */
    void arrive(Duration patience, Runnable onDelay) throws Stall, InterruptedException {
        Deadline end = Deadline.in(patience);
        Future<?> fence = enterFence();
        if (!await(fence, Deadline.in(patience.multipliedBy(2).dividedBy(3)))) {
            onDelay.run();
            if (!await(fence, end.plus(turnToGiveUp()))) {
                throw new Stall(Map.of());
            }
        }
    }

    /** A fence that turns into a roll call at the deadline. A rank other than 0 throws only if rank 0 then does not end the job. */
    void meet(Deadline deadline, String portName, byte[] brought) throws Stall, InterruptedException {
        Future<?> fence = enterFence();
        if (await(fence, deadline)) {
            return;
        }
        Map<Integer, byte[]> present = new HashMap<>(Map.of(launcher.rank(), brought));
        Deadline end = Deadline.in(Duration.ZERO);
        if (port != null) {
            present.putAll(RollCall.take(port, launcher.size() - 1, delay.multipliedBy(2), fence::isDone));
        } else if (launcher.rank() > 0) {
            // Rank 0 may need some milliseconds for each caller.
            end = end.plus(delay.multipliedBy(4)).plus(RollCall.SPACING.multipliedBy(10L * launcher.size()));
            RollCall.answer(portName, settings, launcher.rank(), brought, end, fence::isDone);
        }
        if (!await(fence, end.plus(turnToGiveUp()))) {
            throw new Stall(present);
        }
    }

    /** Lower ranks give up first, so that few say the same. */
    private Duration turnToGiveUp() {
        return delay.multipliedBy(2L * (Integer.SIZE - Integer.numberOfLeadingZeros(launcher.rank())));
    }

    private Future<?> enterFence() {
        return CompletableFuture.runAsync(
                launcher::fence,
                task -> Thread.ofPlatform().daemon().name("jmpi-doctor-fence").start(task));
    }

    private static boolean await(Future<?> fence, Deadline deadline) throws InterruptedException {
        try {
            fence.get(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
            return true;
        } catch (TimeoutException _) {
            return false;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof MpiException failure ? failure : new IllegalStateException(e.getCause());
        }
    }

    @Override
    public void close() {
        if (port != null) {
            port.close();
        }
    }
}
