package mpjbuf;

/** The array is not of the type of the current section. */
public class TypeMismatchException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public TypeMismatchException() {}

    /** With a message. */
    public TypeMismatchException(String message) {
        super(message);
    }
}
