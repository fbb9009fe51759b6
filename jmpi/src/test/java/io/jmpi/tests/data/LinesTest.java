package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class LinesTest {
    @TempDir
    Path folder;

    private static List<List<String>> shares(Comm world, Path file, Charset charset) {
        try (Stream<String> lines = world.lines(file, charset)) {
            return world.allgatherObjects(lines.toList());
        }
    }

    @Test
    void theSharesAreAllLinesInOrderWhereverTheyAreCut() throws IOException {
        Random random = new Random(1);
        String[] parts = {"\n", "\r", "\r\n", "a", " ", "\u00e9", "\ud83d\ude00", "x".repeat(30)};
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            texts.add(random.ints(random.nextInt(25), 0, parts.length)
                    .mapToObj(part -> parts[part])
                    .collect(Collectors.joining()));
            Files.writeString(folder.resolve(i + ".txt"), (i % 2 == 0 ? "\ufeff" : "") + texts.get(i));
        }
        for (int ranks : new int[] {1, 2, 3, 7}) {
            Mpi.runThreads(ranks, world -> {
                for (int i = 0; i < texts.size(); i++) {
                    List<List<String>> shares = shares(world, folder.resolve(i + ".txt"), StandardCharsets.UTF_8);
                    assertEquals(
                            texts.get(i).lines().toList(),
                            shares.stream().flatMap(List::stream).toList());
                }
            });
        }
    }

    @Test
    void ranksGetEvenShares() throws IOException {
        Path file =
                Files.writeString(folder.resolve("latin"), "caf\u00e9\n".repeat(30_000), StandardCharsets.ISO_8859_1);
        Mpi.runThreads(
                3,
                world -> assertEquals(
                        Collections.nCopies(3, Collections.nCopies(10_000, "caf\u00e9")),
                        shares(world, file, StandardCharsets.ISO_8859_1)));
        Mpi.runThreads(
                1,
                world -> assertFails(
                        ErrorClass.CONVERSION,
                        "latin is not valid UTF-8",
                        () -> shares(world, file, StandardCharsets.UTF_8)));
    }

    @Test
    void allRanksThrowIfOneSeesAnotherFile() throws IOException {
        Files.writeString(folder.resolve("0"), "a\n");
        Files.writeString(folder.resolve("1"), "a\nb\n");
        Mpi.runThreads(2, world -> {
            assertFails(
                    ErrorClass.IO, "2 bytes on one rank, and 4", () -> world.lines(folder.resolve("" + world.rank())));
            assertFails(
                    world.rank() == 0 ? ErrorClass.IO : ErrorClass.NO_SUCH_FILE,
                    "cannot open",
                    () -> world.lines(folder.resolve("" + 2 * world.rank())));
            assertFails(ErrorClass.IO, "not a regular file", () -> world.lines(folder));
            assertFails(ErrorClass.ARG, "UTF-16", () -> world.lines(folder.resolve("0"), StandardCharsets.UTF_16));
        });
    }
}
