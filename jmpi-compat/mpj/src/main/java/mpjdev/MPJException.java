package mpjdev;

/** For programs to throw. The library does not. */
public class MPJException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** With a message. */
    public MPJException(String message) {
        super(message);
    }
}
