package io.jmpi.tests.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.MpiException;
import io.jmpi.ParallelFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.function.Executable;

/** Makes and reads files with plain Java, as the reference. */
final class Fixtures {
    private Fixtures() {}

    static ParallelFile openForBoth(Comm comm, Path path) {
        return ParallelFile.open(comm, path, CREATE, READ, WRITE);
    }

    static void prepare(Comm comm, Path path, byte[] content) throws IOException {
        comm.barrier();
        if (comm.rank() == 0) {
            Files.write(path, content);
        }
        comm.barrier();
    }

    static byte[] bytesOf(int... values) {
        ByteBuffer bytes = ByteBuffer.allocate(4 * values.length).order(ByteOrder.nativeOrder());
        bytes.asIntBuffer().put(values);
        return bytes.array();
    }

    static int[] intsOf(Path path) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        int[] values = new int[Math.divideExact(bytes.length, 4)];
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asIntBuffer().get(values);
        return values;
    }

    /** The ints at first, first + n, and so on. */
    static FileView everyNth(int first, int n) {
        return FileView.of(4L * first, Datatype.INT, Datatype.INT.resized(0, 4L * n));
    }

    static void assertFails(ErrorClass errorClass, Object text, Executable call) {
        MpiException thrown = assertThrows(MpiException.class, call);
        assertEquals(errorClass, thrown.errorClass(), thrown.toString());
        assertTrue(thrown.toString().contains(text.toString()), thrown.toString());
    }
}
