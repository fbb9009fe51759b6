package io.jmpi.tests.files;

import static io.jmpi.tests.files.Fixtures.assertFails;
import static io.jmpi.tests.files.Fixtures.bytesOf;
import static io.jmpi.tests.files.Fixtures.intsOf;
import static io.jmpi.tests.files.Fixtures.openForBoth;
import static io.jmpi.tests.files.Fixtures.prepare;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.ParallelFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Opening, sizing and closing, and the errors of each. */
final class OpenChecks {
    void openErrorsReachEveryRank(Comm world, Path path) throws IOException {
        assertFails(ErrorClass.NO_SUCH_FILE, path, () -> ParallelFile.open(world, path));
        assertFails(ErrorClass.ARG, "needs WRITE", () -> ParallelFile.open(world, path, CREATE));
        assertFails(ErrorClass.IO, "directory", () -> ParallelFile.open(world, path.resolveSibling(".")));
        prepare(world, path, bytesOf(7));
        assertFails(ErrorClass.FILE_EXISTS, path, () -> ParallelFile.open(world, path, CREATE_NEW, WRITE));
        assertFails(ErrorClass.ARG, "options", () -> ParallelFile.open(world, path, world.rank() == 2 ? WRITE : READ));
        assertFails(
                ErrorClass.ARG, "cb_nodes", () -> ParallelFile.open(world, path, Set.of(), Map.of("cb_nodes", "x")));
        Path own = world.rank() == 3 ? path.resolveSibling("absent") : path;
        assertFails(ErrorClass.NO_SUCH_FILE, own, () -> ParallelFile.open(world, own, WRITE, TRUNCATE_EXISTING));
        assertArrayEquals(new int[] {7}, intsOf(path));
    }

    void appendsTruncatesAndDeletes(Comm world, Path path) throws IOException {
        prepare(world, path, bytesOf(7, 8));
        try (ParallelFile file = ParallelFile.open(world, path, APPEND)) {
            assertEquals(8, file.position());
            assertEquals(8, file.sharedPosition());
            file.writeOrdered(Buf.of(new int[] {world.rank()}));
        }
        assertArrayEquals(new int[] {7, 8, 0, 1, 2, 3, 4, 5}, intsOf(path));
        try (ParallelFile file = ParallelFile.open(world, path, WRITE, TRUNCATE_EXISTING, DELETE_ON_CLOSE)) {
            assertEquals(0, Files.size(path));
            assertEquals(Set.of(WRITE, TRUNCATE_EXISTING, DELETE_ON_CLOSE), file.options());
            assertEquals(world.size(), file.group().size());
        }
        assertFalse(Files.exists(path));
        ParallelFile.open(world, path, CREATE_NEW, WRITE).free();
        assertTrue(Files.exists(path));
    }

    void resizesAndPreallocates(Comm world, Path path) throws IOException {
        prepare(world, path, bytesOf(1, 2, 3));
        try (ParallelFile file = openForBoth(world, path)) {
            file.preallocate(4);
            assertEquals(12, file.size());
            file.setSize(8);
            assertEquals(8, file.size());
            file.setSize(16);
            assertEquals(16, file.size());
            file.preallocate(20);
            assertFails(ErrorClass.ARG, "disagree", () -> file.setSize(world.rank()));
            assertFails(ErrorClass.ARG, "-1", () -> file.setSize(-1));
            file.sync();
            assertArrayEquals(new int[] {1, 2, 0, 0, 0}, intsOf(path));
        }
    }

    void takesHints(Comm world, Path path) {
        try (ParallelFile file = openForBoth(world, path)) {
            file.setInfo(Map.of("cb_nodes", " 99 ", "collective_buffering", "False", "unknown", "?"));
            assertEquals(
                    Map.of("cb_nodes", "6", "collective_buffering", "false", "cb_buffer_size", "4194304"), file.info());
            assertFails(ErrorClass.ARG, "hints", () -> file.setInfo(Map.of("cb_nodes", "" + (world.rank() + 1))));
        }
    }

    void refusesBadCalls(Comm world, Path path) throws IOException {
        prepare(world, path, bytesOf(1, 2, 3));
        Buf<int[]> one = Buf.of(new int[1]);
        ParallelFile file = ParallelFile.open(world, path);
        file.setView(FileView.of(Datatype.INT));
        assertFails(ErrorClass.ACCESS, path, () -> file.write(one));
        assertFails(ErrorClass.ACCESS, "WRITE", () -> file.setSize(0));
        assertFails(ErrorClass.ARG, "negative", () -> file.readAt(one, -1));
        assertFails(ErrorClass.ARG, "beyond", () -> file.seek(Long.MAX_VALUE));
        assertFails(ErrorClass.TYPE, "3 bytes", () -> file.read(Buf.of(new byte[3])));
        Datatype<?> backwards = world.rank() == 4 ? Datatype.INT.indexed(1, new long[] {1, 0}) : Datatype.INT;
        assertFails(ErrorClass.TYPE, "decreasing", () -> file.setView(FileView.of(0, Datatype.INT, backwards)));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment confined = arena.allocate(ValueLayout.JAVA_INT);
            Buf<int[]> data = Buf.of(confined, Datatype.INT);
            assertFails(ErrorClass.BUFFER, "confined", () -> file.nonblocking().read(data));
            file.readAll(data);
            assertEquals(1, confined.get(ValueLayout.JAVA_INT, 0));
        }
        file.close();
        file.close();
        assertFails(ErrorClass.FILE, "closed", () -> file.read(one));
        assertFails(ErrorClass.FILE, "closed", file::size);
    }

    void closingWhileUnwindingEndsThePeersCall(Comm world, Path path) {
        RuntimeException thrown = assertThrows(RuntimeException.class, () -> {
            try (ParallelFile file = openForBoth(world, path)) {
                if (world.rank() == 1) {
                    throw new IllegalStateException("the program's own fault");
                }
                file.writeAll(Buf.of(new int[1]));
            }
        });
        assertTrue(thrown.toString().contains(world.rank() == 1 ? "own fault" : "closed the file early"));
    }
}
