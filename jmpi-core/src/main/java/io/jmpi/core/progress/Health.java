package io.jmpi.core.progress;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** Whether a rank has failed, and why. After that no operation starts, and no wait goes on. {@link Engine} sets it. */
public final class Health {
    /**
     * An error, such as an overflowing stack or a full heap, that cut jmpi's work short and so fails the rank. Whoever
     * catches one stores it here before anything else, since even a call may fail then.
     */
    public volatile @Nullable Error fatal;

    volatile boolean helperFailed;

    /** Written under the lock. */
    @Nullable
    Failure failure;

    /** The failure, if it is a mistake of the program's. */
    volatile @Nullable Failure mistake;

    /** Whether a call has thrown the failure. If none has by the end, closing the session does. */
    private boolean thrown;

    private volatile @Nullable Failure unreported;

    Health() {}

    /** Without the lock, it may notice a failure late. */
    public boolean isSound() {
        return failure == null && fatal == null;
    }

    /** Throws unless the rank is sound. */
    public void require(Operation asking) {
        if (failure != null || fatal != null) {
            throw refusal(asking);
        }
    }

    private MpiException refusal(Operation asking) {
        thrown = true;
        return asking.exception(why());
    }

    /** Only if it is not sound. */
    public Failure why() {
        if (failure != null) {
            return failure;
        }
        Error cause = fatal;
        ErrorClass errorClass = cause instanceof OutOfMemoryError ? ErrorClass.NO_MEM : ErrorClass.OTHER;
        String who = helperFailed ? "the progress thread" : "an earlier call";
        return new Failure(errorClass, -1, who + " failed: " + cause, cause);
    }

    /** One poll may bring both a mistake and the failures that follow from it. From any thread. */
    Failure causeOf(Failure later) {
        Failure first = mistake;
        return first == null ? later : first;
    }

    void onThrown(Failure why) {
        thrown |= failure != null && failure.detail().equals(why.detail());
    }

    /** Just before closing makes the rank unsound. */
    void onClose() {
        unreported = isSound() || thrown ? null : why();
    }

    /** What closing the session must throw, once it has closed. */
    public @Nullable Failure leftToReport() {
        return mistake != null ? mistake : unreported;
    }
}
