package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Message;
import io.jmpi.Pending;
import io.jmpi.TaskPool;
import io.jmpi.junit.MpiTest;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;

/** Objects from one rank to another. */
class MessagesTest {
    @MpiTest(ranks = 2)
    void valuesAndArraysOfAllSizesArrive(Comm world) {
        Random random = new Random(1);
        for (int i = 0; i < 100; i++) {
            Object value = Samples.value(random, 4);
            if (world.rank() == 0) {
                world.sendObject(value, 1, i);
            } else {
                assertEquals(value, world.<Object>recvObject(0, i));
            }
        }
        for (int length : new int[] {0, 1, 1000, 65_536, 200_001}) {
            Object[] arrays = Samples.arrays(random, length);
            if (world.rank() == 0) {
                world.sendObject(arrays, 1, 0);
            } else {
                assertArrayEquals(arrays, world.recvObject(0, 0, Codec.standard(Object[].class)));
            }
        }
    }

    @MpiTest(ranks = 2)
    void aClaimedMessageGivesItsObjectOnce(Comm world) {
        if (world.rank() == 0) {
            world.sendObject("first", 1, 4);
            world.sendObject(List.of("second"), 1, 5);
            return;
        }
        Message message = world.claim(Comm.ANY_SOURCE, Comm.ANY_TAG);
        assertEquals(4, message.status().tag());
        assertEquals("first", message.<String>recvObject());
        assertFails(ErrorClass.REQUEST, message::recvObject, "received already");
        Pending<List<String>> second = world.claim(0, 5).irecvObject();
        assertEquals(List.of("second"), second.get());
        assertSame(second.get(), second.get());
    }

    @MpiTest(ranks = 2)
    void failuresLeaveTheCommunicatorUsable(Comm world) {
        if (world.rank() == 0) {
            assertFails(
                    ErrorClass.CONVERSION,
                    () -> world.sendObject(List.of(1, Checks.UNSUPPORTED), 1, 0),
                    "StringBuilder");
            assertFails(ErrorClass.RANK, () -> world.sendObject("", 2, 0));
            world.send(new int[] {1, 2}, 1, 0);
            world.sendObject(7, 1, 0);
            world.sendObject("last", 1, 0);
            world.sendObject("nowhere", Comm.PROC_NULL, 0);
        } else {
            assertFails(ErrorClass.CONVERSION, () -> world.recvObject(0, 0), "not written by the standard codec");
            assertFails(ErrorClass.CONVERSION, () -> world.recvObject(0, 0, Codec.standard(String.class)), "Integer");
            assertEquals("last", world.<String>recvObject(0, 0));
            assertNull(world.recvObject(Comm.PROC_NULL, 0));
        }
    }

    @MpiTest(ranks = 3)
    void anIntercommunicatorCarriesObjectsPointToPointOnly(Comm world) {
        boolean alone = world.rank() == 0;
        try (Comm side = world.split(alone ? 0 : 1, 0);
                Comm inter = side.intercomm(0, world, alone ? 1 : 0, 5)) {
            if (alone) {
                inter.sendObject("across", 1, 0);
            } else if (side.rank() == 1) {
                assertEquals("across", inter.<String>recvObject(0, 0));
            }
            assertFails(ErrorClass.COMM, () -> inter.allgatherObjects(""), "intercommunicator");
            assertFails(ErrorClass.COMM, () -> TaskPool.open(inter, input -> input), "intercommunicator");
        }
    }

    @MpiTest(ranks = 2)
    void serializationDecodesOnlyWhatItsFilterAllows(Comm world) {
        Codec<Object> codec = Codec.serialization(
                ObjectInputFilter.Config.createFilter("java.util.concurrent.atomic.AtomicLong;java.lang.Number"));
        if (world.rank() == 0) {
            world.sendObject(new AtomicLong(5), 1, 0, codec);
            world.sendObject(new Random(), 1, 0, codec);
            assertFails(ErrorClass.CONVERSION, () -> world.sendObject(new Object(), 1, 0, codec), "NotSerializable");
        } else {
            assertEquals(5, ((AtomicLong) world.recvObject(0, 0, codec)).get());
            assertFails(ErrorClass.CONVERSION, () -> world.recvObject(0, 0, codec), "does not allow java.util.Random");
        }
    }

    @MpiTest(ranks = 2)
    void aProgramsCodecMayWriteNothingOrSingleBytes(Comm world) {
        Codec<Integer> tally = new Codec<>() {
            @Override
            public void encode(Integer count, OutputStream out) throws IOException {
                for (int i = 0; i < count; i++) {
                    out.write(i % 251);
                }
            }

            @Override
            public Integer decode(InputStream in, long length) throws IOException {
                for (int i = 0; i < length; i++) {
                    assertEquals(i % 251, in.read());
                }
                assertEquals(-1, in.read());
                return (int) length;
            }
        };
        for (int count : new int[] {0, 3, 65_536, 140_000}) {
            if (world.rank() == 0) {
                world.sendObject(count, 1, 0, tally);
            } else {
                assertEquals(count, world.recvObject(0, 0, tally));
            }
            assertEquals(count, world.bcastObject(count, 1, tally));
        }
    }
}
