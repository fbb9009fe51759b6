package io.jmpi;

import java.io.Serial;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an exception that a task of a {@link TaskPool} threw. Its stack trace starts with the worker's, and its
 * causes stand for the original's causes.
 */
public final class TaskException extends RuntimeException {
    @Serial
    private static final long serialVersionUID = 1;

    private final int rank;
    private final String className;
    private final @Nullable String originalMessage;

    /** Describes an exception that was thrown on this rank. */
    public TaskException(int rank, String className, @Nullable String originalMessage, @Nullable TaskException cause) {
        super(className + " on rank " + rank + (originalMessage == null ? "" : ": " + originalMessage), cause);
        this.rank = rank;
        this.className = className;
        this.originalMessage = originalMessage;
    }

    /** The rank that ran the task. */
    public int rank() {
        return rank;
    }

    /** The name of the original's class. */
    public String className() {
        return className;
    }

    /** The original's message. */
    public @Nullable String originalMessage() {
        return originalMessage;
    }
}
