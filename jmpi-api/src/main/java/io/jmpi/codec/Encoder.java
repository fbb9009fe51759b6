package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Writes one value with all that it holds. It refuses what a {@link Decoder} could not rebuild. */
final class Encoder {
    private final Sink out;

    /** A class is named once, and then goes by its number. */
    private final Map<Class<?>, Integer> classNumbers = new HashMap<>();

    /** The containers around the value being written, outermost first. */
    private final List<Object> path = new ArrayList<>();

    Encoder(Sink out) {
        this.out = out;
    }

    /** The decoded value will have to fit a variable of the {@code declared} class. */
    void write(@Nullable Object value, Class<?> declared) throws IOException {
        if (value == null) {
            out.putByte(Kind.NULL.code());
            return;
        }
        Kind kind = Kind.of(value.getClass());
        if (kind == null) {
            throw refusal(value, "is not supported by the standard codec: make it a record, or pass a Codec");
        }
        if (kind.arrivesAs != null && !declared.isAssignableFrom(kind.arrivesAs)) {
            throw refusal(value, "would arrive as " + kind.arrivesAs.getName() + ", which is no " + declared.getName());
        }
        out.putByte(kind.code());
        switch (kind) {
            case ENUM -> {
                Enum<?> constant = (Enum<?>) value;
                writeClass(constant.getDeclaringClass());
                out.putString(constant.name());
            }
            case ARRAY, RECORD, LIST, LINKED_LIST, DEQUE, SET, SORTED_SET, MAP, SORTED_MAP, ENTRY, OPTIONAL -> {
                enter(value);
                writeContents(kind, value);
                path.removeLast();
            }
            default -> Scalars.write(kind, value, out);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void enter(Object container) throws IOException {
        for (int i = 0; i < path.size(); i++) {
            if (path.get(i) == container) {
                throw refusal(container, "contains itself, and the standard codec takes no cycle");
            }
        }
        if (path.size() == StandardCodec.DEEPEST_NESTING) {
            throw refusal(container, "is nested more than " + StandardCodec.DEEPEST_NESTING + " deep");
        }
        path.add(container);
    }

    private void writeContents(Kind kind, Object value) throws IOException {
        switch (kind) {
            case ARRAY -> {
                writeClass(value.getClass());
                writeElements((Object[]) value, value.getClass().componentType());
            }
            case RECORD -> writeRecord(value);
            case MAP, SORTED_MAP -> {
                requireNaturalOrder(value instanceof SortedMap<?, ?> sorted ? sorted.comparator() : null);
                Object[] entries = ((Map<?, ?>) value).entrySet().toArray();
                out.putCount(entries.length);
                for (Object entry : entries) {
                    writeEntry((Map.Entry<?, ?>) entry);
                }
            }
            case ENTRY -> writeEntry((Map.Entry<?, ?>) value);
            case OPTIONAL -> write(((Optional<?>) value).orElse(null), Object.class);
            default -> {
                requireNaturalOrder(value instanceof SortedSet<?> sorted ? sorted.comparator() : null);
                // A snapshot, so that the count is right even for a concurrent collection.
                writeElements(((Collection<?>) value).toArray(), Object.class);
            }
        }
    }

    private void requireNaturalOrder(@Nullable Comparator<?> order) throws IOException {
        if (order != null && !order.equals(Comparator.naturalOrder())) {
            throw refusal(path.removeLast(), "has a comparator, which cannot be sent");
        }
    }

    private void writeRecord(Object value) throws IOException {
        RecordShape shape = RecordShape.of(value.getClass());
        if (writeClass(value.getClass())) {
            out.putInt(shape.fingerprint);
        }
        for (int i = 0; i < shape.size(); i++) {
            write(shape.get(value, i), shape.boxedType(i));
        }
    }

    private void writeElements(@Nullable Object[] elements, Class<?> declared) throws IOException {
        out.putCount(elements.length);
        for (Object element : elements) {
            write(element, declared);
        }
    }

    private void writeEntry(Map.Entry<?, ?> entry) throws IOException {
        write(entry.getKey(), Object.class);
        write(entry.getValue(), Object.class);
    }

    /** Tells whether this was the class's first use. */
    private boolean writeClass(Class<?> type) throws IOException {
        Integer known = classNumbers.get(type);
        if (known != null) {
            out.putCount(known);
            return false;
        }
        out.putCount(classNumbers.size());
        out.putString(type.getName());
        classNumbers.put(type, classNumbers.size());
        return true;
    }

    private IOException refusal(Object value, String why) {
        String place =
                path.isEmpty() ? "" : ", inside " + path.getLast().getClass().getTypeName() + ",";
        return new IOException(value.getClass().getTypeName() + place + " " + why);
    }
}
