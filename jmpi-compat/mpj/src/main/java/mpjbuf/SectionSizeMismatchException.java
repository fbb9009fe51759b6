package mpjbuf;

/** A section was read past its end, or left before it. */
public class SectionSizeMismatchException extends BufferException {
    private static final long serialVersionUID = 1;

    /** With no message. */
    public SectionSizeMismatchException() {}

    /** With a message. */
    public SectionSizeMismatchException(String message) {
        super(message);
    }
}
