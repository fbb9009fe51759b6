package io.jmpi.collectives;

import static io.jmpi.collectives.Region.require;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Rounds;
import io.jmpi.core.schedule.Slice;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs one rank's {@link Rounds} on symbols. It has room for fewer posts than a real sheet, so a run that ends cannot deadlock there. */
final class SimulatedSheet {
    private static final int POSTS = 3;

    @SuppressWarnings("ArrayRecordComponent") // posts are not compared
    private record Post(Region data, Map<Long, Long> lengths, Rounds rounds, int[] clock) {}

    private final SimulatedRank owner;
    private final Call call;
    private final Map<Long, Post> posts = new HashMap<>();
    private final Set<Integer> awaited = new HashSet<>();
    private Region draft;
    private Map<Long, Long> lengths;
    private long round;
    private long read;
    private long piece;
    private long pieces;
    private int next;

    /** Grows with every move. */
    long moves;

    SimulatedSheet(SimulatedRank owner, Call call) {
        this.owner = owner;
        this.call = call;
    }

    long round() {
        return round;
    }

    /** Returns whether it has come to the end. */
    boolean run(Rounds rounds, List<SimulatedRank> ranks) {
        require(rounds.postCount() * call.elementBytes() <= call.board().postBytes(), "a post is too long");
        pieces = Math.max(pieces, rounds.pieces());
        for (; piece < pieces; piece++, next = 0) {
            for (; next < rounds.moves().size(); next++, moves++) {
                if (!perform(rounds, rounds.moves().get(next), ranks)) {
                    return false;
                }
            }
            require(draft == null, "a draft is never published");
            read = round;
        }
        piece = 0;
        pieces = 0;
        return true;
    }

    private boolean perform(Rounds rounds, Move move, List<SimulatedRank> ranks) {
        switch (move) {
            case Move.Open() -> {
                for (int member : call.hosts().ranksOn(call.hosts().hostOf(call.rank()))) {
                    if (ranks.get(member).sheet.read < round + 1 - POSTS) {
                        return false;
                    }
                }
                require(draft == null, "two drafts are open");
                posts.remove(round + 1 - POSTS);
                draft = new Region(rounds.postCount()).allowWrites();
                lengths = new HashMap<>();
            }
            case Move.Advance() -> {
                read = round++;
                if (draft != null) {
                    posts.put(round, new Post(draft, lengths, rounds, owner.clockAfterThisStep()));
                }
                draft = null;
                awaited.clear();
            }
            case Move.Await(int peer) -> {
                require(call.hosts().hostOf(peer) == call.hosts().hostOf(call.rank()), "awaits another host's post");
                Post post = ranks.get(peer).sheet.posts.get(round);
                if (post == null) {
                    return false;
                }
                require(
                        post.rounds.postCount() == rounds.postCount() && post.rounds.stride() == rounds.stride(),
                        "ranks differ in the shape of a post");
                pieces = rounds.countsVary() ? Math.max(pieces, post.rounds.pieces()) : pieces;
                awaited.add(peer);
                owner.learn(post.clock);
            }
            case Move.Copy(Place from, Place into, long count, long reach) -> {
                long length = Math.clamp(reach - piece * rounds.stride(), 0, count);
                Region source = region(from, length, rounds, ranks).checkRead();
                Region target = target(into, length, rounds, ranks);
                require(!target.coincides(source) || length == 0 || call.size() == 1, "copies memory onto itself");
                target.copy(source);
            }
            case Move.Reduce(Place left, Place right, Place into, long count, long reach) -> {
                long length = Math.clamp(reach - piece * rounds.stride(), 0, count);
                Region first = region(left, length, rounds, ranks).checkRead();
                Region second = region(right, length, rounds, ranks).checkRead();
                Region target = target(into, length, rounds, ranks);
                target.coincides(first);
                target.coincides(second);
                target.combine(first, second);
            }
            case Move.Declare(Place into, long length) -> lengths.put(into.offset(), length);
            case Move.Expect(Place from, long length) ->
                require(Long.valueOf(length).equals(post(from, ranks).lengths.get(from.offset())), "a length differs");
        }
        return true;
    }

    private Post post(Place place, List<SimulatedRank> ranks) {
        require(place.peer() == call.rank() || awaited.contains(place.peer()), "reads a post without awaiting it");
        Post post = ranks.get(place.peer()).sheet.posts.get(round);
        require(post != null, "reads a post that was never made");
        return post;
    }

    private Region target(Place place, long length, Rounds rounds, List<SimulatedRank> ranks) {
        require(place.area() != Place.Area.POST && place.area() != Place.Area.INPUT, "writes a post or the input");
        return region(place, length, rounds, ranks).checkWrite();
    }

    private Region region(Place place, long length, Rounds rounds, List<SimulatedRank> ranks) {
        return switch (place.area()) {
            case DRAFT -> draft.part(place.offset(), length);
            case POST -> post(place, ranks).data.part(place.offset(), length);
            default ->
                owner.region(new Slice(
                        Slice.Area.valueOf(place.area().name()), place.offset() + piece * rounds.stride(), length));
        };
    }
}
