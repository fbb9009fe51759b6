package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.SheetLender;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What each rank brings to the making of a communicator. An allgather of {@link #own} into {@link #all} fills it in. */
final class Offers {
    private static final int COLOR = 0;
    private static final int KEY = 1;
    private static final int ID = 2;
    private static final int SHEET = 3;
    private static final int FIELDS = 4;

    /** Of one rank's offer. */
    static final int BYTES = FIELDS * Integer.BYTES;

    enum Wish {
        NO_SHEET,
        NARROW_SHEET,
        WIDE_SHEET
    }

    private final Job job;
    private final Context among;
    private final int[] own = new int[FIELDS];
    private final int[] all;

    Offers(Job job, Context among, int color, int key, Wish wish) {
        this.job = job;
        this.among = among;
        own[COLOR] = color;
        own[KEY] = key;
        own[ID] = among.home.newContextId();
        if (own[ID] >= Context.GROUPS_ID) {
            throw new MpiException(ErrorClass.OTHER, "this rank has used up its 2^29 - 2 communicator ids");
        }
        own[SHEET] = wish == Wish.NO_SHEET || color == Comm.UNDEFINED
                ? SheetLender.NONE
                : job.sheets().take(wish == Wish.WIDE_SHEET, own[ID]);
        all = new int[FIELDS * among.size()];
    }

    Buf<int[]> own() {
        return Buf.of(own);
    }

    Buf<int[]> all() {
        return Buf.of(all);
    }

    /** This rank's offer to a shrink: its rank, and then its id and its sheet. */
    long[] ownWords() {
        return new long[] {among.rank(), (long) own[ID] << 32 | Integer.toUnsignedLong(own[SHEET])};
    }

    /** In place of the allgather: takes such offers, one after another. The ranks that have none get no colour. */
    void fillIn(long[] words) {
        for (int member = 0; member < among.size(); member++) {
            all[FIELDS * member + COLOR] = Comm.UNDEFINED;
        }
        for (int i = 0; i < words.length; i += 2) {
            int at = FIELDS * (int) words[i];
            all[at + COLOR] = own[COLOR];
            all[at + ID] = (int) (words[i + 1] >>> 32);
            all[at + SHEET] = (int) words[i + 1];
        }
    }

    /** The ranks from {@code first} on that have this rank's colour, by key and then by rank. */
    int[] alike(int first, int count) {
        long[] keyThenRank = new long[count];
        int size = 0;
        for (int member = first; member < first + count; member++) {
            if (own[COLOR] != Comm.UNDEFINED && field(member, COLOR) == own[COLOR]) {
                keyThenRank[size++] = (long) field(member, KEY) << 32 | member;
            }
        }
        Arrays.sort(keyThenRank, 0, size);
        int[] members = new int[size];
        for (int i = 0; i < size; i++) {
            members[i] = (int) keyThenRank[i];
        }
        return members;
    }

    int[] peersOf(int[] members) {
        int[] peers = new int[members.length];
        for (int i = 0; i < members.length; i++) {
            peers[i] = among.peerOf(members[i]);
        }
        return peers;
    }

    int[] idsOf(int[] members) {
        return column(members, ID);
    }

    /** The communicator of these ranks, among which is this one. Call it once. */
    Membership join(int[] members) {
        int rank = 0;
        while (members[rank] != among.rank()) {
            rank++;
        }
        int[] peers = peersOf(members);
        Context context = new Context(among.home, rank, peers, idsOf(members));
        Hosts hosts = job.hostsOf(peers);
        return new Membership(context, hosts, board(context, hosts, members));
    }

    /** The board of those members that are on this host, if they can have one. Call it once, or {@link #join}. */
    @Nullable
    BoardRunner board(Context context, Hosts hosts, int[] members) {
        BoardRunner runner = BoardRunner.of(context, hosts, job.host(), column(members, SHEET));
        if (runner == null) {
            job.sheets().giveBack(own[SHEET]);
            return null;
        }
        int[] owners = new int[runner.board.size()];
        for (int member = 0; member < owners.length; member++) {
            owners[member] = field(members[runner.rankOf(member)], ID);
        }
        runner.queue.onEnd(job.sheets().lend(own[SHEET], runner.board, owners));
        return runner;
    }

    private int[] column(int[] members, int field) {
        int[] values = new int[members.length];
        for (int i = 0; i < members.length; i++) {
            values[i] = field(members[i], field);
        }
        return values;
    }

    private int field(int member, int field) {
        return all[FIELDS * member + field];
    }
}
