package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set or a map that is being decoded. Once a key must wait until it is whole, all entries are kept here, in their order. */
final class KeyedContainer {
    private final Object container;
    private final boolean isMap;
    private final HashBudget budget;

    /** Keys and values in turn. */
    private final List<@Nullable Object> entries = new ArrayList<>();

    KeyedContainer(Object container, HashBudget budget) {
        this.container = container;
        this.budget = budget;
        isMap = container instanceof Map;
    }

    boolean isMap() {
        return isMap;
    }

    boolean isWaiting() {
        return !entries.isEmpty();
    }

    void add(@Nullable Object key, @Nullable Object value, boolean mustWait) throws IOException {
        if (mustWait && !isWaiting()) {
            if (container instanceof Map<?, ?> map) {
                map.forEach(this::keep);
            } else {
                keys().forEach(earlier -> keep(earlier, null));
            }
        }
        if (mustWait || isWaiting()) {
            keep(key, value);
        } else if (!put(key, value)) {
            throw new IOException(isMap ? "a map holds two equal keys" : "a set holds two equal elements");
        }
    }

    private void keep(@Nullable Object key, @Nullable Object value) {
        entries.add(key);
        entries.add(value);
    }

    /** Fills it anew, unless it finds each of its keys. Tells whether it has. */
    boolean fillUnlessSound() throws IOException {
        boolean sound = keys().size() == entries.size() / 2;
        for (int i = 0; sound && i < entries.size(); i += 2) {
            budget.spendOn(entries.get(i));
            sound = keys().contains(entries.get(i));
        }
        if (!sound) {
            keys().clear();
            for (int i = 0; i < entries.size(); i += 2) {
                put(entries.get(i), entries.get(i + 1));
            }
        }
        return !sound;
    }

    private Set<?> keys() {
        return container instanceof Map<?, ?> map ? map.keySet() : (Set<?>) container;
    }

    /** False if it had an equal key. */
    @SuppressWarnings("unchecked") // the decoder has made it for any objects
    private boolean put(@Nullable Object key, @Nullable Object value) throws Refusal {
        budget.spendOn(key);
        if (!isMap) {
            return ((Set<@Nullable Object>) container).add(key);
        }
        Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) container;
        int size = map.size();
        map.put(key, value);
        return map.size() > size;
    }
}
