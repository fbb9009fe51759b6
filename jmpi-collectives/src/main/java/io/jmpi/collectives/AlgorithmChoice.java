package io.jmpi.collectives;

import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import java.util.ArrayList;
import java.util.List;

/**
 * What a setting says about one operation's algorithm.
 *
 * @param forced the algorithm of calls that no rule suits, even if it refuses them; or auto
 * @param rules of which the first that suits a call wins
 */
record AlgorithmChoice(String forced, List<Rule> rules) {
    boolean forces() {
        return !forced.equals(CollectiveSettings.AUTO);
    }

    Algorithm of(Call call) {
        String name = forced;
        long pieceBytes = 0;
        for (Rule rule : rules) {
            if (rule.suits(call)) {
                name = rule.algorithm();
                pieceBytes = rule.pieceBytes();
                break;
            }
        }
        return new Algorithm(name.equals(CollectiveSettings.AUTO) ? Selection.choose(call) : name, pieceBytes);
    }

    AlgorithmChoice after(Rule first) {
        List<Rule> all = new ArrayList<>(rules);
        all.addFirst(first);
        return new AlgorithmChoice(forced, all);
    }
}
