package io.jmpi.core.recovery;

import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.protocol.Notes;
import io.jmpi.core.protocol.Protocol;
import java.util.ArrayDeque;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Spreads the news that a communicator is revoked, or that it is <em>broken</em>: it has lost a rank of another job, which no verdict
 * will name. A rank passes it on to the living members 1, 2, 4 and so on places before and after it, and again to those who take
 * these places later. A member that has forgotten the communicator says so, and loses its place. So it reaches all survivors, in a logarithmic number of steps. Under the engine's lock.
 */
final class Revocations {
    /** News that is older than so many other pieces has spread long ago. */
    private static final int MOST_KEPT = 16;

    private final LocalRank home;
    private final Protocol protocol;
    private final ArrayDeque<News> recent = new ArrayDeque<>();

    private static final class News {
        final int subject;
        final int id;

        /** The peers that know it. */
        final BitSet told = new BitSet();

        /** Those of them that cannot pass it on. */
        final BitSet mute = new BitSet();

        /** Null until this rank has made the communicator. */
        @Nullable
        Context context;

        /** How many members were living when it was last passed on. */
        int living;

        News(int subject, int id) {
            this.subject = subject;
            this.id = id;
        }
    }

    Revocations(LocalRank home) {
        this.home = home;
        protocol = home.engine.protocol;
    }

    /** The note has this rank's id of the communicator, and then its sender's. Returns whether it is well formed. */
    boolean onNote(Notes.Note note) {
        long[] ids = note.words();
        if (ids.length != 2 || !home.isContextId(ids[0])) {
            return false;
        }
        if (note.subject() == Subjects.NOT_PASSED_ON) {
            recent.stream().filter(news -> news.id == ids[0]).forEach(news -> news.mute.set(note.peer()));
            reconsider();
            return true;
        }
        if (home.callLogs.find(ids[0]) == null) {
            protocol.notes.sendForProgram(note.peer(), Subjects.NOT_PASSED_ON, ids[1], ids[0]);
        }
        onNews(note.subject(), (int) ids[0], note.peer());
        return true;
    }

    /** @param informant the peer that has said so, or this rank */
    void onNews(int subject, int id, int informant) {
        if (subject == Subjects.REVOKED ? protocol.damage.revoke(id) : protocol.damage.breakCalls(id)) {
            News news = new News(subject, id);
            news.told.set(informant);
            recent.addLast(news);
            if (recent.size() > MOST_KEPT) {
                recent.removeFirst();
            }
            passOn(news);
        }
    }

    /** For when ranks may have gone, or communicators have been made. */
    void reconsider() {
        for (News news : recent) {
            passOn(news);
        }
    }

    private void passOn(News news) {
        Context context = news.context != null ? news.context : home.callLogs.find(news.id);
        if (context == null) {
            return;
        }
        news.context = context;
        int[] ring = new int[context.size()];
        int living = 0;
        for (int step = 0; step < ring.length; step++) {
            int member = (context.rank() + step) % ring.length;
            int peer = context.peerOf(member);
            if (step == 0 || !(protocol.damage.lost.get(peer) || protocol.hasLeft(peer) || news.mute.get(peer))) {
                ring[living++] = member;
            }
        }
        for (int distance = 1; distance < living && living != news.living; distance *= 2) {
            tell(news, context, ring[distance]);
            tell(news, context, ring[living - distance]);
        }
        news.living = living;
    }

    private void tell(News news, Context context, int member) {
        int peer = context.peerOf(member);
        if (!news.told.get(peer)) {
            news.told.set(peer);
            protocol.notes.sendForProgram(peer, news.subject, context.idOf(member), context.id);
        }
    }
}
