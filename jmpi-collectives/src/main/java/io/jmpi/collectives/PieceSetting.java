package io.jmpi.collectives;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.List;
import java.util.Map;

/** A number of bytes, or auto, which reads as 0. */
final class PieceSetting extends Setting<Long> {
    static final long LARGEST = 1L << 30;

    private final Setting<Long> bytes;

    PieceSetting(String name) {
        super(
                name,
                CollectiveSettings.AUTO,
                "The bytes in a piece of a pipelined collective. Those of messages grow if there would be more than 16,384.");
        bytes = Setting.number(name, "1", 1, LARGEST, help());
    }

    @Override
    public String expected() {
        return CollectiveSettings.AUTO + ", or " + bytes.expected();
    }

    @Override
    protected List<String> choices() {
        return List.of(CollectiveSettings.AUTO);
    }

    @Override
    protected Long parse(String text) {
        if (text.equalsIgnoreCase(CollectiveSettings.AUTO)) {
            return 0L;
        }
        try {
            return new Settings(Map.of(name(), text), Map.of()).get(bytes);
        } catch (MpiException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
