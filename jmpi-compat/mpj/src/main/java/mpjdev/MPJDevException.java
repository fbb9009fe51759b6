package mpjdev;

/** A failed call of this package. */
public class MPJDevException extends xdev.XDevException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public MPJDevException() {}

    /** With a message. */
    public MPJDevException(String message) {
        super(message);
    }

    /** With a cause. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
