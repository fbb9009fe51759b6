package io.jmpi.tests.comms;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

class AttributesTest {
    @MpiTest(ranks = 2)
    void callbacksFollowDupAndClose(Comm world) {
        List<Integer> deleted = new ArrayList<>();
        AttributeKey<Integer> copied = new AttributeKey<>("copied", (_, n) -> n + 1, (_, n) -> deleted.add(n));
        AttributeKey<Integer> summed =
                new AttributeKey<>("summed", (_, _) -> null, (comm, n) -> deleted.add(comm.allreduce(n, Op.SUM)));
        Comm comm = world.dup();
        comm.setAttribute(copied, 1);
        comm.setAttribute(summed, 50);
        Pending<Comm> pending = comm.nonblocking().dup();
        comm.setAttribute(copied, 10);
        try (Comm early = pending.get();
                Comm late = comm.dup();
                Comm part = comm.split(0, 0)) {
            assertEquals(Optional.of(2), early.attribute(copied));
            assertEquals(Optional.of(11), late.attribute(copied));
            assertEquals(Optional.empty(), late.attribute(summed));
            assertEquals(Optional.empty(), part.attribute(copied));
            early.removeAttribute(copied);
        }
        comm.close();
        comm.close();
        assertEquals(List.of(1, 2, 11, 10, 100), deleted);
        assertFails(ErrorClass.COMM, "closed", () -> comm.attribute(copied));
    }

    @MpiTest(ranks = 2)
    void aFailingCallbackKeepsItsValueAndBlocksNoPeer(Comm world) {
        boolean[] failing = {world.rank() == 0};
        AttributeKey<String> key =
                new AttributeKey<>("k", (_, text) -> check(failing, text), (_, text) -> check(failing, text));
        try (Comm comm = world.dup()) {
            comm.setAttribute(key, "old");
            if (failing[0]) {
                assertThrows(IllegalStateException.class, () -> comm.setAttribute(key, "new"));
                assertThrows(IllegalStateException.class, comm::dup);
            } else {
                comm.dup().close();
            }
            assertEquals(Optional.of("old"), comm.attribute(key));
            failing[0] = false;
        }
    }

    private static String check(boolean[] failing, String text) {
        if (failing[0]) {
            throw new IllegalStateException(text);
        }
        return text;
    }

    @MpiTest(ranks = 2)
    void namesAndInfoAreNotInherited(Comm world) {
        try (Comm comm = world.dup(Map.of("a", "1", "b", "2"))) {
            comm.setName("solver");
            comm.setInfo(Map.of("b", "3"));
            assertEquals("solver", comm.name());
            assertEquals(Map.of("a", "1", "b", "3"), comm.info());
            try (Comm plain = comm.dup();
                    Comm hinted = comm.nonblocking().dup(Map.of("c", "4")).get()) {
                assertEquals("", plain.name());
                assertEquals(Map.of(), plain.info());
                assertEquals(Map.of("c", "4"), hinted.info());
            }
        }
    }
}
