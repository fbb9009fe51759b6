package xdev;

/** A failure below the package {@code mpi}. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public XDevException() {}

    /** With a message. */
    public XDevException(String message) {
        super(message);
    }

    /** With a cause. */
    public XDevException(Throwable cause) {
        super(cause);
    }
}
