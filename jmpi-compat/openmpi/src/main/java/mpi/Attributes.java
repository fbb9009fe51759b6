package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The attributes of a communicator, window or datatype. They are kept serialized, so each reader gets its own copy. */
final class Attributes {
    /** Above the predefined keys. */
    private static final int FIRST_KEY = 16;

    private static final BitSet liveKeys = new BitSet();
    private static int nextKey = FIRST_KEY;

    private final Map<Integer, byte[]> values = new HashMap<>();

    static synchronized int createKey() {
        liveKeys.set(nextKey);
        return nextKey++;
    }

    static synchronized void freeKey(int key) {
        requireLive(key);
        liveKeys.clear(key);
    }

    private static synchronized void requireLive(int key) {
        if (key < 0 || !liveKeys.get(key)) {
            throw Errors.of(MPI.ERR_KEYVAL, "the key " + key + " is not from createKeyval, or has been freed");
        }
    }

    synchronized void set(int key, @Nullable Object value) {
        requireLive(key);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        } catch (IOException e) {
            throw new MpiException(ErrorClass.ARG, "the attribute cannot be serialized: " + e, e);
        }
        values.put(key, bytes.toByteArray());
    }

    synchronized @Nullable Object get(int key) {
        byte[] bytes = values.get(key);
        if (bytes == null) {
            requireLive(key);
            return null;
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            return in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new MpiException(ErrorClass.OTHER, "the attribute cannot be deserialized: " + e, e);
        }
    }

    synchronized void delete(int key) {
        if (values.remove(key) == null) {
            requireLive(key);
        }
    }

    synchronized Attributes copy() {
        Attributes copy = new Attributes();
        copy.values.putAll(values);
        return copy;
    }
}
