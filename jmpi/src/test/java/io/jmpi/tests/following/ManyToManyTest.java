package io.jmpi.tests.following;

import static io.jmpi.tests.following.Samples.BARE;
import static io.jmpi.tests.following.Samples.CHAIN;
import static io.jmpi.tests.following.Samples.write;
import static io.jmpi.tests.support.Expectations.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.ManyToMany;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Expectations;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;

class ManyToManyTest {
    @TempDir
    Path folder;

    @MpiTest(ranks = 5, settings = "jmpi.check=on")
    void blocksArriveInTheOrderOfTheArrays(Comm world) {
        ManyToMany group = world.manyToMany(new int[] {3, 0}, new int[] {1, 3, 2});
        assertArrayEquals(new int[] {3, 0}, group.senders());
        assertArrayEquals(new int[] {1, 3, 2}, group.receivers());
        for (int length : new int[] {0, 2, Expectations.LARGE}) {
            new Deliveries(world, length).manyToMany(group, true);
            new Deliveries(world, length).manyToMany(group, false);
        }
    }

    @MpiTest(ranks = 3)
    void confinedSegmentsAreForwarded(Comm world) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment incoming = arena.allocate(JAVA_INT);
            world.manyToMany(write(folder, CHAIN))
                    .bcast(Buf.of(arena.allocateFrom(JAVA_INT, 7), Datatype.INT), Buf.of(incoming, Datatype.INT));
            assertEquals(7, incoming.get(JAVA_INT, 0));
        }
    }

    @MpiTest(ranks = 3)
    void aLateReceiverHoldsUpTheNextStep(Comm world) throws IOException {
        ManyToMany group = world.manyToMany(write(folder, BARE));
        Comm aside = world.dup();
        int[] incoming = new int[1];
        if (world.rank() == 1) {
            aside.barrier();
        }
        Request request = group.nonblocking().scatter(Buf.of(new int[] {1, 2}), Buf.of(incoming));
        if (world.rank() != 1) {
            assertFalse(request.await(Duration.ofMillis(100)));
            aside.barrier();
        }
        request.await();
        assertEquals(world.rank(), incoming[0]);
    }

    @MpiTest(ranks = 3)
    void filesReadAlikeHoweverTheyWereSaved(Comm world) throws IOException {
        Path file = write(folder, "");
        String extra = "{\"note\": [{\"a\": -1.5e+3}, true, null, \"\\u00e9\\n\"],\t";
        switch (world.rank()) {
            case 0 -> Files.writeString(file, "\uFEFF" + CHAIN.replace("\n", "\r\n\r\n"));
            case 1 -> Files.writeString(file, CHAIN.replace("broadcast", "Broadcast"), StandardCharsets.UTF_16);
            default -> Files.writeString(file, extra + CHAIN.substring(1));
        }
        new Deliveries(world, 2).manyToMany(world.manyToMany(file), false);
    }

    @MpiTest(ranks = 3)
    void aBadFileFailsOnEveryRankWithItsCause(Comm world) throws IOException {
        record Bad(String text, String cause) {}
        String last = "{\"origin\": 0, \"from\": 1, \"to\": 2, \"path\": [1, 2]}";
        for (Bad bad : List.of(
                new Bad("", "line 1: End of input"),
                new Bad(CHAIN.substring(0, CHAIN.indexOf(last)), "line 3: End of input"),
                new Bad(CHAIN + "]", "line 5: malformed JSON near column 2"),
                new Bad(CHAIN.replace("[1, 2]}", "[1, 2,]}"), "line 3: malformed JSON"),
                new Bad(CHAIN.replace("[1, 2]}", "[1, null]}"), "line 3: expected a number, but found null"),
                new Bad(CHAIN.replace("\"to\": 2", "\"to\": 2.5"), "line 3: expected a whole number"),
                new Bad(CHAIN.replace("\"to\": 2", "\"to\": -2"), "line 3: expected a whole number"),
                new Bad(CHAIN.replace("\"to\": 2", "\"to\": 2, \"to\": 1"), "\"to\" is given twice"),
                new Bad(CHAIN.replace("\"to\": 2, ", ""), "line 3: a transfer has no \"to\""),
                new Bad("{\"a\": " + "[".repeat(100_000), "nested more than 32 deep"),
                new Bad("{\"steps\": []}", "has no \"format\""),
                new Bad("{\"format\": 1, \"steps\": []}", "there is no sender"),
                new Bad(CHAIN.replace("\"format\": 1", "\"format\": 2"), "the format is 2"),
                new Bad(CHAIN.replace("\"cpus\": 3", "\"cpus\": 4"), "is for 4 ranks, but the communicator has 3"),
                new Bad(CHAIN.replace("\"cpus\": 3", "\"cpus\": 2"), "CPU 2 is out of range"),
                new Bad(BARE.replace("\"to\": 2", "\"to\": 7"), "is for 8 ranks"),
                new Bad(CHAIN.replace(last, ""), "the message of CPU 0 never reaches CPU 2"),
                new Bad(CHAIN.replace(last, last + "," + last), "line 3: in step 2, CPU 2 gets the message of CPU 0 a"),
                new Bad(CHAIN.replace("],\n  [", ",\n"), "CPU 1 forwards the message of CPU 0 before it has it"),
                new Bad(CHAIN.replace("broadcast", "scatter"), "a scatter sends directly"),
                new Bad(CHAIN.replace("[0, 1, 2]", "[0, 1]"), "CPU 2 is not a receiver"),
                new Bad(CHAIN.replace("[0]", "[1]"), "CPU 0 is not a sender"),
                new Bad(CHAIN.replace("\"to\": 2", "\"to\": 0"), "CPU 0 is sent its own message"))) {
            Path file = write(folder, bad.text());
            assertFails(ErrorClass.ARG, bad.cause(), () -> world.manyToMany(file));
        }
    }

    @MpiTest(ranks = 3)
    void oneRanksFaultFailsOnEveryRank(Comm world) throws IOException {
        Path missing = world.rank() == 1 ? folder.resolve("missing.json") : write(folder, CHAIN);
        assertFails(ErrorClass.ARG, "missing.json", () -> world.manyToMany(missing));
        Path stale = write(folder, world.rank() == 2 ? BARE : CHAIN);
        assertFails(ErrorClass.ARG, "ranks 0 and 2 have different schedules", () -> world.manyToMany(stale));
        int[] first = {0};
        assertFails(ErrorClass.ARG, "different senders", () -> world.manyToMany(new int[] {world.rank()}, first));
        assertFails(ErrorClass.ARG, "receiver 3 is not", () -> world.manyToMany(first, new int[] {world.rank() + 1}));
        assertFails(ErrorClass.ARG, "sender 1 is listed twice", () -> world.manyToMany(new int[] {1, 1}, first));
    }

    @MpiTest(ranks = 3)
    void badArgumentsThrowBeforeAnythingIsSent(Comm world) throws IOException {
        int[] all = {0, 1, 2};
        ManyToMany group = world.manyToMany(all, all);
        Buf<int[]> three = Buf.of(new int[3]);
        assertFails(ErrorClass.BUFFER, "null", () -> group.scatter(three, null));
        assertFails(ErrorClass.BUFFER, "overlap", () -> group.scatter(three, three));
        assertFails(ErrorClass.COUNT, "among 3 receivers", () -> group.scatter(Buf.of(new int[4]), three));
        assertFails(ErrorClass.COUNT, "an outgoing block has 8 bytes", () -> group.bcast(Buf.of(new int[2]), three));
        ManyToMany chain = world.manyToMany(write(folder, CHAIN));
        assertFails(ErrorClass.ARG, "of a broadcast", () -> chain.scatter(three, Buf.of(new int[1])));
        new Deliveries(world, 1).manyToMany(group, true);
    }
}
