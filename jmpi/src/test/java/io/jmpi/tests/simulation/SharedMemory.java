package io.jmpi.tests.simulation;

import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.DoorbellView;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Locality;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.core.shm.ShmTransport;
import java.util.Arrays;
import java.util.BitSet;

/** The real rings and doorbells inside each host. */
final class SharedMemory {
    private final Run run;
    private final Mailbox[] mailboxes;

    SharedMemory(Run run, int ranks) {
        this.run = run;
        int lanes = run.oneOf(0, 1, ranks - 1, ranks - 1);
        mailboxes = new Mailbox[ranks];
        Arrays.setAll(mailboxes, _ -> Mailbox.inProcess(lanes));
        for (Mailbox mailbox : mailboxes) {
            int cache = run.below(3);
            mailbox.describeLocality(new Locality(cache, cache / 2));
        }
        run.reached.add("shared memory");
    }

    Host host(int rank, BitSet neighbours) {
        Mailbox[] mapped = new Mailbox[mailboxes.length];
        neighbours.stream().forEach(peer -> mapped[peer] = mailboxes[peer]);
        return new Host(rank, mapped, false);
    }

    Port port(int rank, Host host, Settings settings) {
        return new Port(run, rank, new ShmTransport(host, settings), new Bell() {
            private int seen;

            @Override
            public boolean rings() {
                return DoorbellView.wakes(mailboxes[rank]) != seen;
            }

            @Override
            public void answer() {
                seen = DoorbellView.wakes(mailboxes[rank]);
            }
        });
    }
}
