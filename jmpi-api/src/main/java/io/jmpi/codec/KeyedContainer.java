package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set or a map that is being decoded, with the entries that wait until their keys are whole. */
final class KeyedContainer implements Identities.Filling {
    private final Object container;
    private final boolean isMap;

    /** Keys and values in turn. */
    private final List<@Nullable Object> waiting = new ArrayList<>();

    KeyedContainer(Object container) {
        this.container = container;
        isMap = container instanceof Map;
    }

    boolean isMap() {
        return isMap;
    }

    boolean hasWaiting() {
        return !waiting.isEmpty();
    }

    void add(@Nullable Object key, @Nullable Object value, boolean mustWait) throws IOException {
        if (mustWait || hasWaiting()) {
            waiting.add(key);
            waiting.add(value);
        } else {
            put(key, value);
        }
    }

    @Override
    public void fill() throws IOException {
        for (int i = 0; i < waiting.size(); i += 2) {
            put(waiting.get(i), waiting.get(i + 1));
        }
    }

    @SuppressWarnings("unchecked") // the decoder has made it for any objects
    private void put(@Nullable Object key, @Nullable Object value) throws IOException {
        if (isMap) {
            Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) container;
            int size = map.size();
            map.put(key, value);
            if (map.size() == size) {
                throw new IOException("a map holds two equal keys");
            }
        } else if (!((Set<@Nullable Object>) container).add(key)) {
            throw new IOException("a set holds two equal elements");
        }
    }
}
