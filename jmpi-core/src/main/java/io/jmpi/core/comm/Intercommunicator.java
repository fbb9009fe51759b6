package io.jmpi.core.comm;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.Phase;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.schedule.Sides;
import io.jmpi.spi.GroupView;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Its own context addresses the remote group. A hidden communicator of both groups, with the same ids, carries the
 * collectives and numbers them.
 */
final class Intercommunicator extends Communicator implements Intercomm {
    private final Communicator both;
    private final Sides sides;

    private Intercommunicator(Communicator both, Sides sides) {
        super(
                both.job(),
                facingRemote(both, sides),
                (remote, check) -> new InterCollectives(remote, check, both, sides));
        this.both = both;
        this.sides = sides;
    }

    /** Each group is given as its members' peers and context ids. */
    static Intercomm of(Communicator parent, int[] peers, int[] ids, int[] remotePeers, int[] remoteIds) {
        LocalRank home = parent.membership().context().home;
        int rank = new GroupView(peers, home.world.rank()).rank();
        Acquaintances known = parent.job().acquaintances();
        boolean first = known.identityOf(peers[0]).compareTo(known.identityOf(remotePeers[0])) < 0;
        Sides sides = new Sides(rank, peers.length, remotePeers.length, first);
        int[] allPeers = first ? concat(peers, remotePeers) : concat(remotePeers, peers);
        int[] allIds = first ? concat(ids, remoteIds) : concat(remoteIds, ids);
        Context context = new Context(home, sides.local(rank), allPeers, allIds);
        Membership all = new Membership(context, parent.job().hostsOf(allPeers), null);
        return new Intercommunicator(new Communicator(parent.job(), all), sides);
    }

    private static int[] concat(int[] first, int[] second) {
        return IntStream.concat(IntStream.of(first), IntStream.of(second)).toArray();
    }

    private static Membership facingRemote(Communicator both, Sides sides) {
        int[] remote = new int[sides.remoteSize()];
        Arrays.setAll(remote, sides::remote);
        Membership all = both.membership();
        return new Membership(
                all.context().facing(sides.rank(), remote), all.hosts().select(remote), null);
    }

    @Override
    Communicator everyone() {
        return both;
    }

    @Override
    protected Communicator duplicateOn(Membership twin) {
        return new Intercommunicator(new Communicator(job(), twin), sides);
    }

    @Override
    public int size() {
        return sides.localSize();
    }

    @Override
    public Group group() {
        return both.group().include(IntStream.range(0, size()).map(sides::local).toArray());
    }

    @Override
    public int remoteSize() {
        return sides.remoteSize();
    }

    @Override
    public Group remoteGroup() {
        return membership().context().group();
    }

    @Override
    public Comm merge(boolean high) {
        try (Phase _ = asOneCall("merge")) {
            check.open("merge");
            Comm merged = Objects.requireNonNull(both.split(0, high ? 1 : 0));
            Group members = merged.group();
            if (!members.equals(group().union(remoteGroup()))
                    && !members.equals(remoteGroup().union(group()))) {
                merged.close();
                throw check.error(ErrorClass.ARG, "merge", "the ranks of one group passed different values of high");
            }
            return merged;
        }
    }

    @Override
    public Intercomm dup() {
        return (Intercomm) super.dup();
    }

    @Override
    public Intercomm dup(Map<String, String> info) {
        return (Intercomm) super.dup(info);
    }

    @Override
    public @Nullable Intercomm split(int color, int key) {
        try (Phase _ = asOneCall("split")) {
            checkColor(color);
            return between(Splitting.gather(both, color, key, Offers.Wish.NO_SHEET));
        }
    }

    @Override
    Comm shrunken(Offers offers) {
        Intercomm rest = between(offers);
        if (rest == null) {
            throw check.error(ErrorClass.PROC_FAILED, "shrink", "no rank of the remote group is left");
        }
        return rest;
    }

    /** Of the ranks on both sides that have this one's colour. */
    private @Nullable Intercomm between(Offers offers) {
        int[] local = offers.alike(sides.local(0), sides.localSize());
        int[] remote = offers.alike(sides.remote(0), sides.remoteSize());
        return remote.length == 0
                ? null
                : of(this, offers.peersOf(local), offers.idsOf(local), offers.peersOf(remote), offers.idsOf(remote));
    }

    @Override
    public @Nullable Intercomm create(Group group) {
        try (Phase _ = asOneCall("create")) {
            int rank = Splitting.subset(this, group).rank();
            Intercomm made = split(rank == UNDEFINED ? UNDEFINED : 0, rank);
            if (made != null) {
                Splitting.checkAgreement((Communicator) made, group);
            }
            return made;
        }
    }

    @Override
    public String toString() {
        return "Intercomm[rank " + rank() + " of " + size() + ", facing " + remoteSize() + "]";
    }
}
