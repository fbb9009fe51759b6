package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;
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

    String algorithm(Call call) {
        String name = forced;
        for (Rule rule : rules) {
            if (rule.suits(call)) {
                name = rule.algorithm();
                break;
            }
        }
        return name.equals(CollectiveSettings.AUTO) ? Selection.choose(call) : name;
    }
}
