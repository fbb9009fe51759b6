package io.jmpi.codec;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The enum of an {@link EnumSet} or an {@link EnumMap}, which neither tells. */
final class EnumCollections {
    private EnumCollections() {}

    static Class<?> keyTypeOf(Object collection) throws IOException {
        Collection<?> keys = collection instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) collection;
        if (!keys.isEmpty()) {
            return ((Enum<?>) keys.iterator().next()).getDeclaringClass();
        }
        // The serialized form of an empty one names the enum, and holds no object of the program's.
        List<Class<?>> enums = new ArrayList<>();
        try (ObjectOutputStream probe = new ObjectOutputStream(OutputStream.nullOutputStream()) {
            @Override
            protected void annotateClass(Class<?> type) {
                if (type.isEnum()) {
                    enums.add(type);
                }
            }
        }) {
            probe.writeObject(collection);
        }
        return enums.getFirst();
    }

    @SuppressWarnings("unchecked") // the collection itself checks what is put in
    static <E extends Enum<E>> Collection<@Nullable Object> newSet(Class<?> type) {
        return (Collection<@Nullable Object>) (Collection<?>) EnumSet.noneOf((Class<E>) type);
    }

    @SuppressWarnings("unchecked") // likewise
    static <E extends Enum<E>> Map<@Nullable Object, @Nullable Object> newMap(Class<?> type) {
        return (Map<@Nullable Object, @Nullable Object>) (Map<?, ?>) new EnumMap<E, Object>((Class<E>) type);
    }
}
