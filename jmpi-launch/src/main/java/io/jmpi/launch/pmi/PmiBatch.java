package io.jmpi.launch.pmi;

import java.util.HashMap;
import java.util.Map;

/**
 * Keys and values on their way between an agent and the launcher, one on each line after the head.
 *
 * @param head from an agent, the ranks that have entered the fence; from the launcher, the reply that ends it, if any
 */
record PmiBatch(String head, Map<String, String> values) {
    static PmiBatch parse(String text) {
        String[] lines = text.split("\n", -1);
        Map<String, String> values = new HashMap<>();
        for (int i = 1; i < lines.length; i++) {
            int space = lines[i].indexOf(' ');
            values.put(lines[i].substring(0, space), lines[i].substring(space + 1));
        }
        return new PmiBatch(lines[0], values);
    }

    String text() {
        StringBuilder text = new StringBuilder(head);
        values.forEach((key, value) -> text.append('\n').append(key).append(' ').append(value));
        return text.toString();
    }
}
