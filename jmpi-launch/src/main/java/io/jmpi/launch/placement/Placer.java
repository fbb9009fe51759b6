package io.jmpi.launch.placement;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Deals ranks onto a list of hosts. Programs that share the list share a placer: each goes on where the last stopped. */
public final class Placer {
    /** Whether a host may take more ranks than it has slots. */
    public enum Oversubscription {
        /** Yes on one host alone, and on lists in Hydra's style. */
        BY_STYLE,
        ALLOWED,
        FORBIDDEN
    }

    /** What all entries of one host have in common. */
    private static final class Load {
        final String name;
        int maxSlots = Host.UNLIMITED;
        long slots;
        int ranks;

        Load(String name) {
            this.name = name;
        }
    }

    /** A host takes so many ranks in a row, and then the next has its turn. */
    private record Turn(Load host, int ranks) {}

    private final List<Load> hosts = new ArrayList<>();
    private final List<Turn> turns = new ArrayList<>();
    private final List<Host> entries;
    private final boolean byHost;
    private final Oversubscription oversubscription;
    private final boolean mayExceedSlots;
    private final int perHost;
    private int turn;
    private int takenInTurn;

    /**
     * @param byHost whether neighbouring ranks go to different hosts, instead of filling one host's slots first
     * @param perHost how many ranks each host takes whatever its slots, or 0
     */
    public Placer(List<Host> entries, boolean byHost, int perHost, Oversubscription oversubscription) {
        this.entries = entries;
        this.byHost = byHost;
        this.perHost = perHost;
        this.oversubscription = oversubscription;
        boolean strict = false;
        Map<String, Load> byName = new HashMap<>();
        for (Host entry : entries) {
            String key = entry.name().toLowerCase(Locale.ROOT);
            Load host = byName.get(key);
            if (host == null) {
                host = new Load(entry.name());
                byName.put(key, host);
                hosts.add(host);
            }
            host.slots += entry.slots();
            host.maxSlots = Math.min(host.maxSlots, entry.maxSlots());
            strict |= entry.kind() == Host.Kind.STRICT;
            turns.add(new Turn(host, entry.slots()));
        }
        mayExceedSlots = oversubscription == Oversubscription.BY_STYLE
                ? hosts.size() == 1 || !strict
                : oversubscription == Oversubscription.ALLOWED;
        if (byHost || perHost > 0) {
            turns.clear();
            for (Load host : hosts) {
                turns.add(new Turn(host, byHost ? 1 : perHost));
            }
        }
    }

    /** A placer for the same hosts that has placed nothing yet. */
    public Placer withRanksPerHost(int ranks) {
        return new Placer(entries, byHost, ranks, oversubscription);
    }

    /** Each host once, in the order of the list. */
    public List<String> names() {
        List<String> names = new ArrayList<>();
        for (Load host : hosts) {
            names.add(host.name);
        }
        return names;
    }

    /** The most ranks that each host may have in a job of this size: its share, for each round that the job needs. */
    public List<Integer> room(int ranks) {
        List<Integer> room = new ArrayList<>();
        long rounds = oversubscription == Oversubscription.ALLOWED && perHost == 0
                ? ranks
                : Math.ceilDiv(ranks, Math.max(1, capacity()));
        for (Load host : hosts) {
            long share = rounds * (perHost > 0 ? perHost : host.slots);
            room.add((int) Math.min(Math.max(share, host.ranks), Math.min(ranks, host.maxSlots)));
        }
        return room;
    }

    /** How many ranks fill the hosts once. */
    public long capacity() {
        long capacity = 0;
        for (Load host : hosts) {
            capacity += Math.min(host.maxSlots, perHost > 0 ? perHost : host.slots);
        }
        return capacity;
    }

    /** The hosts of the next so many ranks. */
    public List<String> place(int ranks) throws PlacementException {
        List<String> names = new ArrayList<>();
        while (names.size() < ranks) {
            Load host = next(false);
            if (host == null && mayExceedSlots) {
                host = next(true);
            }
            if (host == null) {
                throw new PlacementException(whyFull(ranks - names.size()));
            }
            host.ranks++;
            names.add(host.name);
        }
        return names;
    }

    /** Ends on the turn that it began with if no host has room. */
    private @Nullable Load next(boolean beyondShare) {
        int firstTurn = turn;
        int firstTaken = takenInTurn;
        for (int tried = 0; tried <= turns.size(); tried++) {
            Turn current = turns.get(turn);
            Load host = current.host();
            boolean withinShare = host.ranks < (perHost > 0 ? perHost : host.slots);
            if (takenInTurn < current.ranks() && host.ranks < host.maxSlots && (withinShare || beyondShare)) {
                takenInTurn++;
                return host;
            }
            turn = (turn + 1) % turns.size();
            takenInTurn = 0;
        }
        turn = firstTurn;
        takenInTurn = firstTaken;
        return null;
    }

    private String whyFull(int left) {
        long placed = 0;
        boolean belowMax = false;
        for (Load host : hosts) {
            placed += host.ranks;
            belowMax |= host.ranks < host.maxSlots;
        }
        return (placed + left) + " ranks do not fit: "
                + (belowMax
                        ? "the hosts have room for " + placed + ". Start fewer, or add --oversubscribe."
                        : "the hosts' max_slots allow " + placed + ".");
    }
}
