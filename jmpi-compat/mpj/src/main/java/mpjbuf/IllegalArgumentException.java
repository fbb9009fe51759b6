package mpjbuf;

/** An argument that a {@link Buffer} cannot take. */
@SuppressWarnings("AvoidCommonTypeNames") // programs import it by this name
public class IllegalArgumentException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public IllegalArgumentException() {}

    /** With a message. */
    public IllegalArgumentException(String message) {
        super(message);
    }
}
