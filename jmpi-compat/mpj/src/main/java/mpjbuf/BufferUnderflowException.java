package mpjbuf;

/** More was read than the buffer holds. */
public class BufferUnderflowException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public BufferUnderflowException() {}

    /** With a message. */
    public BufferUnderflowException(String message) {
        super(message);
    }
}
