package io.jmpi.codec;

import java.io.IOException;
import java.io.Serial;
import org.jspecify.annotations.Nullable;

/** Why a value cannot travel. Each container that it passes on its way out adds its part of the path to that value. */
final class Refusal extends IOException {
    @Serial
    private static final long serialVersionUID = 1;

    private static final int LONGEST_PATH = 240;

    private final StringBuilder path = new StringBuilder();

    /** The words follow the path, as in "is nested too deep". */
    Refusal(String why) {
        super(why);
    }

    Refusal(String why, @Nullable Throwable cause) {
        super(why, cause);
    }

    Refusal inside(String step) {
        path.insert(0, step);
        return this;
    }

    /** A map's value goes by its key where that is short to say. */
    Refusal insideEntry(int index, @Nullable Object key) {
        boolean named =
                key instanceof Number || key instanceof Enum || (key instanceof String text && text.length() <= 40);
        return inside(named ? "[" + key + "]" : "[entry " + index + "]");
    }

    /** The way to an object whose fields were put off is not kept. */
    Refusal insideDeep(Class<?> type) {
        return inside("...(a " + type.getSimpleName() + " far down)");
    }

    IOException complete() {
        int kept = LONGEST_PATH / 2;
        String shown = path.length() <= LONGEST_PATH
                ? path.toString()
                : path.substring(0, kept) + "..." + path.substring(path.length() - kept);
        return new IOException("value" + shown + " " + getMessage(), getCause());
    }
}
