package mpi;

import static io.jmpi.Datatype.DOUBLE;
import static io.jmpi.Datatype.FLOAT;
import static io.jmpi.Datatype.INT;
import static io.jmpi.Datatype.LONG;
import static io.jmpi.Datatype.SHORT;

/** The predefined types of two values. They are made at first use, since few programs need their classes. */
final class Compounds {
    private Compounds() {}

    static io.jmpi.Datatype<?> of(int kind) {
        return switch (kind) {
            case Datatype.INT2 -> INT.contiguous(2);
            case Datatype.SHORT_INT -> io.jmpi.Datatype.pair(SHORT, INT);
            case Datatype.LONG_INT -> io.jmpi.Datatype.pair(LONG, INT);
            case Datatype.FLOAT_INT -> io.jmpi.Datatype.pair(FLOAT, INT);
            case Datatype.DOUBLE_INT -> io.jmpi.Datatype.pair(DOUBLE, INT);
            case Datatype.FLOAT_COMPLEX -> io.jmpi.Datatype.COMPLEX_FLOAT;
            default -> io.jmpi.Datatype.COMPLEX_DOUBLE;
        };
    }
}
