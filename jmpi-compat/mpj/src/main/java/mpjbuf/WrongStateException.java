package mpjbuf;

/** The call does not fit what was last done with the buffer. */
public class WrongStateException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public WrongStateException() {}

    /** With a message. */
    public WrongStateException(String message) {
        super(message);
    }
}
