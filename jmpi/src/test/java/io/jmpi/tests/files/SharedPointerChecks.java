package io.jmpi.tests.files;

import static io.jmpi.tests.files.Fixtures.assertFails;
import static io.jmpi.tests.files.Fixtures.intsOf;
import static io.jmpi.tests.files.Fixtures.openForBoth;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.FileView;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The pointer that all ranks share. */
final class SharedPointerChecks {
    void sharedAccessLosesNothing(Comm world, Path path) throws IOException {
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(FileView.of(Datatype.INT));
            for (int i = 20 * world.rank(); i < 20 * world.rank() + 20; i += 2) {
                Request first = file.nonblocking().writeShared(Buf.of(new int[] {i}));
                file.writeShared(Buf.of(new int[] {i + 1}));
                first.await();
            }
            file.sync();
            assertEquals(120, file.sharedPosition());
            assertEquals(0, file.position());
            assertArrayEquals(
                    IntStream.range(0, 120).toArray(),
                    IntStream.of(intsOf(path)).sorted().toArray());
            file.seekShared(0);
            int[] seen = new int[120];
            int[] one = new int[1];
            while (file.readShared(Buf.of(one)).count() == 1) {
                seen[one[0]]++;
            }
            world.allreduce(Buf.of(seen), Op.SUM);
            assertTrue(IntStream.of(seen).allMatch(times -> times == 1));
            file.setView(FileView.of(Datatype.LONG));
            assertEquals(0, file.sharedPosition());
        }
    }

    void orderedAccessFollowsTheRanks(Comm world, Path path) throws IOException {
        int rank = world.rank();
        int[] mine = new int[rank];
        Arrays.fill(mine, rank);
        try (ParallelFile file = openForBoth(world, path)) {
            file.setView(FileView.of(Datatype.INT));
            file.seekShared(1);
            Request first = file.nonblocking().writeOrdered(Buf.of(mine));
            file.writeOrdered(Buf.of(new int[] {-rank}));
            assertEquals(rank, first.await().count());
            assertEquals(22, file.sharedPosition());
            file.seekShared(1);
            int[] back = new int[rank];
            file.readOrdered(Buf.of(back));
            assertArrayEquals(mine, back);
            assertFails(ErrorClass.ARG, "disagree", () -> file.seekShared(rank));
        }
        assertArrayEquals(
                new int[] {0, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 5, 5, 5, 0, -1, -2, -3, -4, -5}, intsOf(path));
    }

    void thePointerMovesWhileItsHolderIsAway(Comm world, Path path) throws Exception {
        try (ParallelFile file = openForBoth(world, path)) {
            if (world.rank() == 0) {
                // No call of jmpi until all others have written.
                while (Files.size(path) < 4 * 5 * 10) {
                    Thread.sleep(1);
                }
            } else {
                for (int i = 0; i < 10; i++) {
                    file.writeShared(Buf.of(new int[] {world.rank()}));
                }
            }
        }
        assertEquals(150, IntStream.of(intsOf(path)).sum());
    }
}
