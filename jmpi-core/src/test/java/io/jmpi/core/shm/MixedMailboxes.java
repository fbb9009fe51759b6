package io.jmpi.core.shm;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The mailboxes of one host, in this JVM, of which some ranks' views use the JNI library. */
public final class MixedMailboxes {
    private MixedMailboxes() {}

    public static Host[] hosts(int size, IntPredicate hasLibrary) {
        MemorySegment[] memory = new MemorySegment[size];
        Arrays.setAll(memory, _ -> Arena.ofAuto().allocate(Mailbox.bytes(1), 128));
        Host[] hosts = new Host[size];
        Arrays.setAll(hosts, rank -> {
            Mailbox[] views = new Mailbox[size];
            Arrays.setAll(views, peer -> new Mailbox(memory[peer], 1, hasLibrary.test(rank)));
            return new Host(rank, views, false);
        });
        return hosts;
    }
}
