package io.jmpi.codec;

import io.jmpi.Codec;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** Java serialization, behind a filter that must allow each class. */
public final class SerializationCodec<T extends @Nullable Object> implements Codec<T> {
    /** Hash tables announce their capacity as an array's length, and it can exceed the bytes of their entries. */
    private static final int MOST_ELEMENTS_PER_BYTE = 8;

    private final ObjectInputFilter filter;
    private final ClassFinder classes = new ClassFinder(null);

    public SerializationCodec(ObjectInputFilter filter) {
        this.filter = ObjectInputFilter.rejectUndecidedClass(filter);
    }

    @Override
    public void encode(T value, OutputStream out) throws IOException {
        ObjectOutputStream objects = new ObjectOutputStream(out);
        objects.writeObject(value);
        objects.flush();
    }

    @Override
    @SuppressWarnings("unchecked")
    public T decode(InputStream in, long length) throws IOException {
        Reader reader = new Reader(in, length);
        // A stream's own filter would otherwise replace the one that is set for the whole JVM.
        ObjectInputFilter inherited = reader.getObjectInputFilter();
        reader.setObjectInputFilter(ObjectInputFilter.merge(reader::check, inherited));
        try {
            return (T) reader.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("there is no class " + e.getMessage(), e);
        } catch (InvalidClassException e) {
            throw reader.refusal == null ? e : new IOException(reader.refusal, e);
        }
    }

    private final class Reader extends ObjectInputStream {
        private final long length;
        private @Nullable String refusal;

        Reader(InputStream in, long length) throws IOException {
            super(in);
            this.length = length;
        }

        ObjectInputFilter.Status check(ObjectInputFilter.FilterInfo info) {
            if (info.arrayLength() / MOST_ELEMENTS_PER_BYTE > length) {
                refusal = "an array of " + info.arrayLength() + " elements cannot come from " + length + " bytes";
                return ObjectInputFilter.Status.REJECTED;
            }
            ObjectInputFilter.Status status = filter.checkInput(info);
            if (status == ObjectInputFilter.Status.REJECTED) {
                Class<?> type = info.serialClass();
                refusal = "the filter does not allow "
                        + (type == null ? "a stream of this size or depth" : type.getTypeName());
            }
            return status;
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            Class<?> found = classes.find(description.getName());
            return found != null ? found : super.resolveClass(description);
        }
    }
}
