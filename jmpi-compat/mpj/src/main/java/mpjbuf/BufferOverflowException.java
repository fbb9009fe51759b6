package mpjbuf;

/** More was written than an array can hold. */
public class BufferOverflowException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public BufferOverflowException() {}

    /** With a message. */
    public BufferOverflowException(String message) {
        super(message);
    }
}
