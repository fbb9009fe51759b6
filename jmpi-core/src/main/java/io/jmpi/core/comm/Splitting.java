package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.spi.BufView;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Makes new communicators of one group, with one allgather. */
final class Splitting {
    private Splitting() {}

    /** Null if the colour is UNDEFINED. */
    static @Nullable Membership split(Communicator parent, int color, int key) {
        return split(parent, color, key, Offers.Wish.WIDE_SHEET);
    }

    static @Nullable Membership split(Communicator parent, int color, int key, Offers.Wish wish) {
        Offers offers = gather(parent, color, key, wish);
        return color == Comm.UNDEFINED ? null : offers.join(offers.alike(0, parent.size()));
    }

    static Offers gather(Communicator parent, int color, int key, Offers.Wish wish) {
        Offers offers = new Offers(parent.job(), parent.membership().context(), color, key, wish);
        parent.allgather(offers.own(), offers.all());
        return offers;
    }

    /** The communicator of a context that is aside. Only its members take part, so they talk beside any other collectives. */
    static Membership among(Job job, Context context, int tag) {
        int[] peers = new int[context.size()];
        Arrays.setAll(peers, context::peerOf);
        Hosts hosts = job.hostsOf(peers);
        Offers offers = new Offers(job, context, 0, 0, Offers.Wish.WIDE_SHEET);
        BufView<?> own = (BufView<?>) offers.own();
        Call call = new Call(Collective.ALLGATHER, context.rank(), hosts, 0, own.bytes(), 1, false, true, null, null);
        Execution allgather =
                new Execution(context, call, job.planner().withoutFiles().plan(call));
        allgather.identify(tag, 0);
        allgather.bind(own.base(), 0, ((BufView<?>) offers.all()).base(), 0, null);
        allgather.runBlocking();
        return offers.join(offers.alike(0, peers.length));
    }

    static GroupView subset(Communicator parent, Group group) {
        parent.check.open("create");
        Group strangers = group.difference(parent.group());
        if (strangers.size() > 0) {
            throw parent.check.error(
                    ErrorClass.GROUP, "create", "the group has members outside the communicator: " + strangers);
        }
        return (GroupView) group;
    }

    /** Checks that the ranks who named a group are the ones that joined. */
    static void checkAgreement(Communicator made, Group named) {
        if (!made.group().equals(named)) {
            made.close();
            throw made.check.error(ErrorClass.GROUP, "create", "the members of " + named + " passed different groups");
        }
    }
}
