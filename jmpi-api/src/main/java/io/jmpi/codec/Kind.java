package io.jmpi.codec;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The first byte of each value. The order is part of the format, so a new kind goes last. */
@SuppressWarnings("EnumOrdinal")
enum Kind {
    NULL(null),
    BOOLEAN(Boolean.class),
    BYTE(Byte.class),
    CHAR(Character.class),
    SHORT(Short.class),
    INT(Integer.class),
    LONG(Long.class),
    FLOAT(Float.class),
    DOUBLE(Double.class),
    STRING(String.class),
    PRIMITIVES(null),
    ARRAY(null),
    ENUM(null),
    RECORD(null),
    LIST(ArrayList.class),
    LINKED_LIST(LinkedList.class),
    DEQUE(ArrayDeque.class),
    SET(LinkedHashSet.class),
    SORTED_SET(TreeSet.class),
    MAP(LinkedHashMap.class),
    SORTED_MAP(TreeMap.class),
    ENTRY(AbstractMap.SimpleImmutableEntry.class),
    OPTIONAL(Optional.class),
    OPTIONAL_INT(OptionalInt.class),
    OPTIONAL_LONG(OptionalLong.class),
    OPTIONAL_DOUBLE(OptionalDouble.class),
    BIG_INTEGER(BigInteger.class),
    BIG_DECIMAL(BigDecimal.class),
    UUID(java.util.UUID.class),
    BIT_SET(BitSet.class),
    INSTANT(Instant.class),
    DURATION(Duration.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    DATE_TIME(LocalDateTime.class);

    private static final Kind[] ALL = values();

    private static final ClassValue<Optional<Kind>> BY_CLASS = new ClassValue<>() {
        @Override
        protected Optional<Kind> computeValue(Class<?> type) {
            return Optional.ofNullable(classify(type));
        }
    };

    /** The class of a decoded value, or null if that is the class of the original. */
    final @Nullable Class<?> arrivesAs;

    Kind(@Nullable Class<?> arrivesAs) {
        this.arrivesAs = arrivesAs;
    }

    int code() {
        return ordinal();
    }

    static Kind ofCode(int code) throws IOException {
        if (code < 0 || code >= ALL.length) {
            throw new IOException("no kind of value has the code " + code);
        }
        return ALL[code];
    }

    /** Null if the class is not supported. */
    static @Nullable Kind of(Class<?> type) {
        return BY_CLASS.get(type).orElse(null);
    }

    private static @Nullable Kind classify(Class<?> type) {
        for (Kind kind : ALL) {
            if (kind.arrivesAs == type) {
                return kind;
            }
        }
        if (type.isArray()) {
            return type.componentType().isPrimitive() ? PRIMITIVES : ARRAY;
        } else if (type.isRecord()) {
            return RECORD;
        } else if (Enum.class.isAssignableFrom(type)) {
            return ENUM;
        } else if (List.class.isAssignableFrom(type)) {
            return LIST;
        } else if (Set.class.isAssignableFrom(type)) {
            return SortedSet.class.isAssignableFrom(type) ? SORTED_SET : SET;
        } else if (Map.class.isAssignableFrom(type) && type != IdentityHashMap.class) {
            return SortedMap.class.isAssignableFrom(type) ? SORTED_MAP : MAP;
        }
        return Map.Entry.class.isAssignableFrom(type) ? ENTRY : null;
    }
}
