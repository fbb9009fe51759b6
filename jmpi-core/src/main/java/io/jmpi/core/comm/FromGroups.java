package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.Context;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Makes communicators of groups that have no parent. They all talk under one id, with a tag that is a hash of the program's and of the
 * members. So what a failed attempt leaves behind does not meet an attempt without the dead.
 *
 * @param caller any communicator of the rank
 */
public record FromGroups(Communicator caller) {
    public Communicator intracomm(Group group, String tag) {
        GroupView members = (GroupView) group;
        if (members.rank() == Comm.UNDEFINED) {
            throw caller.check.error(ErrorClass.GROUP, "fromGroup", "the caller is not in the group");
        }
        int hash = (31 * hashOf(members) + tag.hashCode()) & Integer.MAX_VALUE;
        return new Communicator(
                caller.job(), Splitting.among(caller.job(), contextOf(members.rank(), peersOf(members)), hash));
    }

    public Intercomm intercomm(Group local, int leader, Group remote, int remoteLeader, String tag) {
        caller.check.rank("fromGroups", "leader", leader, local.size());
        caller.check.rank("fromGroups", "remote leader", remoteLeader, remote.size());
        if (local.intersection(remote).size() > 0) {
            throw caller.check.error(ErrorClass.GROUP, "fromGroups", "the groups share " + local.intersection(remote));
        }
        if (local.rank() == Comm.UNDEFINED) {
            throw caller.check.error(ErrorClass.GROUP, "fromGroups", "the caller is not in the local group");
        }
        // Any death in either group ends the leaders' wait, since the other group may have given up.
        GroupView both = (GroupView) local.union(remote);
        Context line = contextOf(both.rank(), peersOf(both));
        line.dependOn(line);
        int hash = (hashOf((GroupView) local) + hashOf((GroupView) remote) + tag.hashCode()) & Integer.MAX_VALUE;
        try (Communicator own = intracomm(local, tag)) {
            return new Meeting(own, "fromGroups", leader, Bridging.lineOn(line, local.size() + remoteLeader, hash))
                    .hold();
        }
    }

    private static int[] peersOf(GroupView members) {
        return IntStream.range(0, members.size()).map(members::peerOf).toArray();
    }

    private Context contextOf(int rank, int[] peers) {
        int[] ids = new int[peers.length];
        Arrays.fill(ids, Envelopes.ASIDE + Context.GROUPS_ID);
        return new Context(caller.membership().context().home, rank, peers, ids);
    }

    private int hashOf(GroupView members) {
        Acquaintances known = caller.job().acquaintances();
        return IntStream.range(0, members.size())
                .mapToObj(member -> known.identityOf(members.peerOf(member)).toString())
                .toList()
                .hashCode();
    }
}
