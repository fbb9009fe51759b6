package io.jmpi.collectives;

import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;

/**
 * A row of {@link Selection}: an algorithm, and the calls that it suits. A new rule suits every call of its operation, and
 * each condition narrows it. Ranges include both ends. Conditions look only at what all ranks of a call agree on.
 */
final class Rule {
    static final int ANY = Integer.MAX_VALUE;

    private final Collective collective;
    private final String algorithm;
    private int leastRanks;
    private int mostRanks = ANY;
    private int leastHosts;
    private int mostHosts = ANY;
    private long leastBytes;
    private long mostBytes = Long.MAX_VALUE;
    private long pieceBytes;
    private boolean onlyCrowded;
    private boolean onlyTwoLevels;
    private boolean onlyCommutative;
    private boolean onlyOnBoard;
    private boolean onlyIfItPays;

    Rule(Collective collective, String algorithm) {
        this.collective = collective;
        this.algorithm = algorithm;
    }

    String algorithm() {
        return algorithm;
    }

    /** A rule for every call that the algorithm can serve. */
    static Rule wherePossible(Collective collective, String algorithm) {
        Rule rule = new Rule(collective, algorithm);
        if (Catalogue.needsCommutative(collective, algorithm)) {
            return rule.commutative();
        }
        return algorithm.equals(SharedAlgorithm.NAME) ? rule.onAnyBoard() : rule;
    }

    /** 0 if it leaves that to the setting. */
    long pieceBytes() {
        return pieceBytes;
    }

    Rule inPieces(long bytes) {
        pieceBytes = bytes;
        return this;
    }

    Rule ranks(int least, int most) {
        leastRanks = least;
        mostRanks = most;
        return this;
    }

    Rule hosts(int least, int most) {
        leastHosts = least;
        mostHosts = most;
        return this;
    }

    Rule oneHost() {
        return hosts(1, 1);
    }

    /** There are several hosts, and some host has several ranks. */
    Rule twoLevels() {
        onlyTwoLevels = true;
        return this;
    }

    /** Ranks outnumber cores. */
    Rule crowded() {
        onlyCrowded = true;
        return this;
    }

    /** All ranks share a board whose posts are not too short for the call to gain. */
    Rule onBoard() {
        onlyIfItPays = true;
        return onAnyBoard();
    }

    /** All ranks share a board that can serve the call. */
    Rule onAnyBoard() {
        onlyOnBoard = true;
        return this;
    }

    Rule commutative() {
        onlyCommutative = true;
        return this;
    }

    Rule from(long bytes) {
        leastBytes = bytes;
        return this;
    }

    Rule upTo(long bytes) {
        mostBytes = bytes;
        return this;
    }

    boolean suits(Call call) {
        if (call.collective() != collective) {
            return false;
        }
        int ranks = call.size();
        int hosts = call.hosts().count();
        long bytes = call.agreedBytes();
        return (ranks >= leastRanks && ranks <= mostRanks)
                && (hosts >= leastHosts && hosts <= mostHosts)
                && (bytes >= leastBytes && bytes <= mostBytes)
                && (!onlyCrowded || call.hosts().crowded())
                && (!onlyTwoLevels || (hosts > 1 && hosts < ranks))
                && (!onlyCommutative || call.commutative())
                && (!onlyOnBoard || SharedAlgorithm.serves(call))
                && (!onlyIfItPays || SharedAlgorithm.pays(call, bytes));
    }
}
