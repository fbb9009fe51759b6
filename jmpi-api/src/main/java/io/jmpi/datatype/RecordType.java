package io.jmpi.datatype;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.TypeContents;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** A record class that buffers take: its datatype, and the code that moves it. */
public final class RecordType {
    private static final ClassValue<RecordType> CACHE = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            try {
                return new RecordType(type, RecordLayout.of(type));
            } catch (ReflectiveOperationException e) {
                throw new MpiException(ErrorClass.TYPE, "cannot take " + type.getName() + " apart", e);
            }
        }
    };

    public final ElementType<?> datatype;
    private final RecordMover mover;

    public static RecordType of(Class<?> type) {
        return CACHE.get(type);
    }

    private RecordType(Class<?> type, RecordLayout layout) throws ReflectiveOperationException {
        TypeContents contents = new TypeContents.OfRecord(type.asSubclass(Record.class));
        datatype = new Derived<>(
                type.getSimpleName(), layout.typemap(), type.arrayType(), null, layout.arithmetic(), () -> contents);
        mover = MoverGenerator.moverOf(layout);
    }

    /** As for any base that cannot be used, a failure is an {@link IllegalStateException}. */
    public static final class Fault extends IllegalStateException {
        @Serial
        private static final long serialVersionUID = 1;

        private Fault(String message, Throwable cause) {
            super(message, cause);
        }
    }

    void write(@Nullable Object[] records, int first, int count, byte[] to) {
        try {
            mover.write(records, first, first + count, to);
        } catch (Throwable e) {
            throw new Fault("reading a " + datatype + " threw " + e, e);
        }
    }

    void read(@Nullable Object[] records, int first, int count, byte[] from) {
        try {
            mover.read(records, first, first + count, from);
        } catch (Throwable e) {
            throw new Fault("making a " + datatype + " threw " + e, e);
        }
    }
}
