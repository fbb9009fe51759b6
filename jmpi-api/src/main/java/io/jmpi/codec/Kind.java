package io.jmpi.codec;

import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.chrono.ChronoLocalDate;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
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

/** The first byte of each value. */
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

    // From here to OBJECT, values can change, so it matters whether two of them are the same object.
    PRIMITIVES(null),
    ARRAY(null),
    LIST(ArrayList.class),
    LINKED_LIST(LinkedList.class),
    DEQUE(ArrayDeque.class),
    SET(LinkedHashSet.class),
    SORTED_SET(TreeSet.class),
    ENUM_SET(EnumSet.class),
    MAP(LinkedHashMap.class),
    SORTED_MAP(TreeMap.class),
    ENUM_MAP(EnumMap.class),
    BIT_SET(BitSet.class),
    UTIL_DATE(Date.class),
    /** A {@code new Object()}, as classes keep for a lock. */
    BARE(Object.class),
    /** Of an ordinary class that the program has allowed. */
    OBJECT(null),

    /** The number of an object that has come before. */
    AGAIN(null),
    /** An ordinary object that lies deep. Its fields follow the whole value, so that a long chain takes no stack. */
    LATER(null),
    /** Of a type that has a codec of the program's. */
    CUSTOM(null),
    ENUM(null),
    RECORD(null),
    ENTRY(AbstractMap.SimpleImmutableEntry.class),
    OPTIONAL(Optional.class),
    OPTIONAL_INT(OptionalInt.class),
    OPTIONAL_LONG(OptionalLong.class),
    OPTIONAL_DOUBLE(OptionalDouble.class),
    BIG_INTEGER(BigInteger.class),
    BIG_DECIMAL(BigDecimal.class),
    UUID(java.util.UUID.class),
    URI(java.net.URI.class),
    PATH(Path.class),
    FILE(File.class),
    LOCALE(Locale.class),
    CURRENCY(Currency.class),

    INSTANT(Instant.class),
    DURATION(Duration.class),
    PERIOD(Period.class),
    YEAR(Year.class),
    YEAR_MONTH(YearMonth.class),
    MONTH_DAY(MonthDay.class),
    DATE(LocalDate.class),
    TIME(LocalTime.class),
    DATE_TIME(LocalDateTime.class),
    OFFSET_TIME(OffsetTime.class),
    OFFSET_DATE_TIME(OffsetDateTime.class),
    ZONED_DATE_TIME(ZonedDateTime.class),
    ZONE(null),
    CALENDAR_DATE(null);

    private static final Kind[] ALL = values();

    /** The class of a decoded value, or null if that is the class of the original. */
    final @Nullable Class<?> arrivesAs;

    Kind(@Nullable Class<?> arrivesAs) {
        this.arrivesAs = arrivesAs;
    }

    int code() {
        return ordinal();
    }

    boolean hasIdentity() {
        return compareTo(PRIMITIVES) >= 0 && compareTo(OBJECT) <= 0;
    }

    static Kind ofCode(int code) throws IOException {
        if (code < 0 || code >= ALL.length) {
            throw new IOException("no kind of value has the code " + code);
        }
        return ALL[code];
    }

    /** Null for a class that the program must allow, or give a codec. */
    static @Nullable Kind of(Class<?> type) {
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
            return EnumSet.class.isAssignableFrom(type)
                    ? ENUM_SET
                    : SortedSet.class.isAssignableFrom(type) ? SORTED_SET : SET;
        } else if (Map.class.isAssignableFrom(type) && type != IdentityHashMap.class) {
            return SortedMap.class.isAssignableFrom(type) ? SORTED_MAP : MAP;
        } else if (Map.Entry.class.isAssignableFrom(type)) {
            return ENTRY;
        } else if (!type.getModule().equals(Object.class.getModule())) {
            return null;
        }
        return Path.class.isAssignableFrom(type)
                ? PATH
                : ZoneId.class.isAssignableFrom(type)
                        ? ZONE
                        : ChronoLocalDate.class.isAssignableFrom(type) ? CALENDAR_DATE : null;
    }
}
