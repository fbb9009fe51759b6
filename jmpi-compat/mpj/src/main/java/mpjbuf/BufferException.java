package mpjbuf;

/** A misuse of a {@link Buffer}. It is unchecked, so a program compiles whether it handles it or not. */
public class BufferException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public BufferException() {}

    /** With a message. */
    public BufferException(String message) {
        super(message);
    }

    /** With a message and a cause. */
    public BufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
