package mpi;

import io.jmpi.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Java serialization of the objects of one message, under the JVM's filter. They share one stream, so references among
 * them survive. A frame is a mark, the number of objects, the stream's length and the stream.
 */
final class Serializer implements Codec<Object[]> {
    /** Leaves a message as it is, so that a receive needs no size and decodes when the program waits. */
    static final Codec<byte[]> FRAMES = new Codec<>() {
        @Override
        public void encode(byte[] frame, OutputStream out) throws IOException {
            out.write(frame);
        }

        @Override
        public byte[] decode(InputStream in, long length) throws IOException {
            byte[] frame = new byte[Math.toIntExact(length)];
            in.readNBytes(frame, 0, frame.length);
            return frame;
        }
    };

    private static final int MARK = 0x4d504a4f;
    private static final int HEADER_BYTES = 12;

    private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();

    static byte[] write(Region data) {
        try {
            return frame(data.objects());
        } catch (IOException e) {
            throw Errors.of("an object cannot be serialized", e);
        }
    }

    /** Stores the objects of the frame at this position, and returns their number. */
    static int read(byte[] bytes, int position, Region into) {
        Object[] objects;
        try {
            objects = new Serializer().objects(bytes, position);
        } catch (IOException e) {
            throw Errors.of("an object cannot be deserialized", e);
        }
        into.store(objects);
        return objects.length;
    }

    /** The number of objects in the frame at this position, or -1 if there is no frame. */
    static int count(byte[] bytes, int position) {
        ByteBuffer header = ByteBuffer.wrap(bytes);
        if (bytes.length - position < HEADER_BYTES || header.getInt(position) != MARK) {
            return -1;
        }
        int count = header.getInt(position + 4);
        int length = header.getInt(position + 8);
        return count >= 0 && count <= length && length <= bytes.length - position - HEADER_BYTES ? count : -1;
    }

    static int frameLength(byte[] bytes, int position) {
        return HEADER_BYTES + ByteBuffer.wrap(bytes).getInt(position + 8);
    }

    @Override
    public void encode(Object[] objects, OutputStream out) throws IOException {
        out.write(frame(objects));
    }

    @Override
    public Object[] decode(InputStream in, long length) throws IOException {
        return objects(FRAMES.decode(in, length), 0);
    }

    private static byte[] frame(Object[] objects) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(new byte[HEADER_BYTES]);
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (Object object : objects) {
                out.writeObject(object);
            }
        }
        byte[] frame = bytes.toByteArray();
        ByteBuffer.wrap(frame).putInt(MARK).putInt(objects.length).putInt(frame.length - HEADER_BYTES);
        return frame;
    }

    private Object[] objects(byte[] bytes, int position) throws IOException {
        int count = count(bytes, position);
        if (count < 0) {
            throw new IOException("the data was not sent or packed as MPI.OBJECT");
        }
        Object[] objects = new Object[count];
        int length = frameLength(bytes, position) - HEADER_BYTES;
        try (Reader in = new Reader(new ByteArrayInputStream(bytes, position + HEADER_BYTES, length))) {
            for (int i = 0; i < count; i++) {
                objects[i] = in.readObject();
            }
        } catch (ClassNotFoundException e) {
            throw new IOException("there is no class " + e.getMessage(), e);
        }
        return objects;
    }

    private final class Reader extends ObjectInputStream {
        Reader(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            try {
                return Class.forName(description.getName(), false, loader);
            } catch (ClassNotFoundException e) {
                return super.resolveClass(description);
            }
        }
    }
}
