package mpjbuf;

/** Objects could not be serialized or deserialized. */
public class DynamicBufferException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With a message and a cause. */
    public DynamicBufferException(String message, Throwable cause) {
        super(message, cause);
    }
}
