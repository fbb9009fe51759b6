package io.jmpi.launch.pmi;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

/** One line from a rank: {@code name=value} fields in any order, separated by spaces. */
final class PmiRequest {
    private final String line;
    private final Map<String, String> fields = new HashMap<>();

    PmiRequest(String line) {
        this.line = line.strip();
        for (String field : this.line.split(" ", -1)) {
            int equals = field.indexOf('=');
            if (equals > 0) {
                fields.putIfAbsent(field.substring(0, equals), field.substring(equals + 1));
            }
        }
    }

    String text(String name) throws ProtocolException {
        String value = fields.get(name);
        if (value == null) {
            throw refused("has no " + name);
        }
        return value;
    }

    int number(String name) throws ProtocolException {
        try {
            return Integer.parseInt(text(name));
        } catch (NumberFormatException e) {
            throw refused("has no number for " + name);
        }
    }

    ProtocolException refused(String reason) {
        return new ProtocolException(
                "\"" + (line.length() > 80 ? line.substring(0, 80) + "..." : line) + "\" " + reason);
    }
}
