package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Writes one value with all that it holds. It refuses what a {@link Decoder} could not rebuild. */
@SuppressWarnings("EnumOrdinal") // an enum's fingerprint vouches for its order
final class Encoder {
    /** Looking for a cycle takes time, and one that begins higher up is found here too. */
    private static final int DEPTH_OF_SUSPICION = 8;

    /** From here on, the fields of an ordinary object are put off. */
    private static final int DEPTH_OF_PUTTING_OFF = StandardCodec.DEEPEST_NESTING / 2;

    /** A hash table's entries lie all over the heap. Touching so many at once lets their cache misses overlap. */
    private static final int BATCH = 32;

    private static final List<Object> EMPTY_CONSTANTS = List.of(
            List.of(), Set.of(), Map.of(), Collections.emptyList(), Collections.emptySet(), Collections.emptyMap());

    private final Sink out;
    private final Vocabulary vocabulary;
    private final IdentityHashMap<Class<?>, Met> classes = new IdentityHashMap<>();
    private int namedClasses;

    /** Strings are the commonest values, so they skip the look-up unless the program has a codec for them. */
    private final boolean plainStrings;

    /** The numbers of the objects so far that have an identity, if the codec keeps that. */
    private final @Nullable IdentityHashMap<Object, Integer> numbers;

    /** The containers around the value being written, outermost first. */
    private final List<Object> path = new ArrayList<>();

    private final Deque<Object> putOff = new ArrayDeque<>();

    /** Keeps the JIT from dropping the touches. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    /** A class that has been met. It is named once, and then goes by its number. */
    private static final class Met {
        final Form form;
        int number = -1;

        Met(Form form) {
            this.form = form;
        }
    }

    Encoder(Sink out, Vocabulary vocabulary) {
        this.out = out;
        this.vocabulary = vocabulary;
        Form ofStrings = vocabulary.find(String.class);
        plainStrings = ofStrings != null && ofStrings.kind() == Kind.STRING;
        numbers = vocabulary.keepsIdentity() ? new IdentityHashMap<>() : null;
    }

    void writeWhole(@Nullable Object value, Class<?> declared) throws IOException {
        write(value, declared);
        for (Object deep; (deep = putOff.poll()) != null; ) {
            try {
                writeMembers(meet(deep.getClass()).form.fields(), deep);
            } catch (Refusal e) {
                throw e.insideDeep(deep.getClass());
            }
        }
    }

    /** The decoded value will have to fit a variable of the {@code declared} class. */
    private void write(@Nullable Object value, Class<?> declared) throws IOException {
        if (value == null) {
            out.putByte(Kind.NULL.code());
        } else if (value instanceof String text && plainStrings) {
            out.putByte(Kind.STRING.code());
            out.putString(text);
        } else {
            writeOther(value, declared);
        }
    }

    private void writeOther(Object value, Class<?> declared) throws IOException {
        Met met = meet(value.getClass());
        Kind kind = met.form.kind();
        if (declared != Object.class && kind.arrivesAs != null && !declared.isAssignableFrom(kind.arrivesAs)) {
            throw new Refusal("would arrive as " + kind.arrivesAs.getName() + ", which is no " + declared.getName()
                    + ": declare it as a List, a Set or a Map, or pass " + vocabulary.call(List.of(), declared));
        }
        Integer earlier = numbers != null && kind.hasIdentity()
                ? numbers.putIfAbsent(isEmptyConstant(value) ? new Object() : value, numbers.size())
                : null;
        if (earlier != null) {
            out.putByte(Kind.AGAIN.code());
            out.putCount(earlier);
        } else if (kind == Kind.OBJECT) {
            writeObject(met, value);
        } else {
            out.putByte(kind.code());
            writeContents(met, value);
        }
    }

    /** Unrelated fields hold the same one, but its copy can be changed. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isEmptyConstant(Object value) {
        for (Object constant : EMPTY_CONSTANTS) {
            if (constant == value) {
                return true;
            }
        }
        return value.getClass().getName().startsWith("kotlin.collections.Empty");
    }

    private void writeObject(Met met, Object value) throws IOException {
        FieldMembers members = met.form.fields();
        boolean isSingleton = members.isSingleton(value);
        boolean later = !isSingleton && path.size() >= DEPTH_OF_PUTTING_OFF;
        out.putByte((later ? Kind.LATER : Kind.OBJECT).code());
        writeClass(met);
        if (later) {
            putOff.add(value);
            return;
        } else if (members.hasSingleton()) {
            out.putByte(isSingleton ? 1 : 0);
        }
        if (!isSingleton) {
            enter(value);
            writeMembers(members, value);
            path.removeLast();
        }
    }

    private Met meet(Class<?> type) throws Refusal {
        Met met = classes.get(type);
        if (met == null) {
            met = new Met(vocabulary.formOf(type));
            classes.put(type, met);
        }
        return met;
    }

    private void writeContents(Met met, Object value) throws IOException {
        switch (met.form.kind()) {
            case ENUM -> {
                writeClass(met);
                out.putCount(((Enum<?>) value).ordinal());
            }
            case CUSTOM -> {
                writeClass(met);
                out.putArray(Bulk.BYTES, Nested.encode(met.form.codec(), value));
            }
            case ARRAY,
                    RECORD,
                    LIST,
                    LINKED_LIST,
                    DEQUE,
                    SET,
                    SORTED_SET,
                    ENUM_SET,
                    MAP,
                    SORTED_MAP,
                    ENUM_MAP,
                    ENTRY,
                    OPTIONAL -> {
                enter(value);
                writeContainer(met, value);
                path.removeLast();
            }
            default -> Scalars.write(met.form.kind(), value, out);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void enter(Object container) throws Refusal {
        for (int i = 0; numbers == null && path.size() >= DEPTH_OF_SUSPICION && i < path.size(); i++) {
            if (path.get(i) == container) {
                throw new Refusal("contains itself, and only a codec from allowing(...) takes a cycle");
            }
        }
        if (path.size() == StandardCodec.DEEPEST_NESTING) {
            throw new Refusal("is nested more than " + StandardCodec.DEEPEST_NESTING + " deep");
        }
        path.add(container);
    }

    private void writeContainer(Met met, Object value) throws IOException {
        Kind kind = met.form.kind();
        if (kind == Kind.ARRAY || kind == Kind.RECORD) {
            writeClass(met);
        } else if (kind == Kind.ENUM_SET || kind == Kind.ENUM_MAP) {
            out.putString(EnumCollections.keyTypeOf(value).getName());
        } else if (kind == Kind.SORTED_SET || kind == Kind.SORTED_MAP) {
            Comparator<?> order =
                    value instanceof SortedSet<?> set ? set.comparator() : ((SortedMap<?, ?>) value).comparator();
            if (order != null && !order.equals(Comparator.naturalOrder())) {
                throw new Refusal("has a comparator, which cannot be sent");
            }
        }
        switch (kind) {
            case RECORD -> writeMembers(met.form.components(), value);
            case ARRAY -> writeElements((Object[]) value, value.getClass().componentType());
            case MAP, SORTED_MAP, ENUM_MAP -> writeMap((Map<?, ?>) value);
            case ENTRY -> writeEntry((Map.Entry<?, ?>) value, 0);
            case OPTIONAL -> write(((Optional<?>) value).orElse(null), Object.class);
            // A snapshot, so that the count is right even for a concurrent collection.
            default -> writeElements(((Collection<?>) value).toArray(), Object.class);
        }
    }

    private void writeMembers(Members members, Object value) throws IOException {
        for (int i = 0; i < members.names.length; i++) {
            writeMember(members, value, i);
        }
    }

    private void writeMember(Members members, Object value, int index) throws IOException {
        try {
            Object member = members.get(value, index);
            Kind primitive = members.primitives[index];
            if (primitive != null && member != null) {
                Scalars.write(primitive, member, out);
            } else {
                write(member, members.types[index]);
            }
        } catch (Refusal e) {
            throw e.inside("." + members.names[index]);
        }
    }

    private void writeElements(@Nullable Object[] elements, Class<?> declared) throws IOException {
        out.putCount(elements.length);
        for (int i = 0; i < elements.length; i++) {
            try {
                write(elements[i], declared);
            } catch (Refusal e) {
                throw e.inside("[" + i + "]");
            }
        }
    }

    private void writeMap(Map<?, ?> map) throws IOException {
        // Any other may change meanwhile, as a concurrent or a weak one does, and the count must be right.
        Collection<? extends Map.Entry<?, ?>> entries =
                map instanceof HashMap ? map.entrySet() : new ArrayList<>(map.entrySet());
        out.putCount(entries.size());
        Map.Entry<?, ?>[] batch = new Map.Entry<?, ?>[Math.min(entries.size(), BATCH)];
        int index = 0;
        for (Iterator<? extends Map.Entry<?, ?>> rest = entries.iterator(); rest.hasNext(); ) {
            int length = 0;
            for (; length < batch.length && rest.hasNext(); length++) {
                batch[length] = rest.next();
                touched += touch(batch[length].getKey()) + touch(batch[length].getValue());
            }
            for (int i = 0; i < length; i++) {
                writeEntry(batch[i], index++);
            }
        }
    }

    private static int touch(@Nullable Object value) {
        return value instanceof String text ? text.length() : 0;
    }

    private void writeEntry(Map.Entry<?, ?> entry, int index) throws IOException {
        Object key = entry.getKey();
        try {
            write(key, Object.class);
        } catch (Refusal e) {
            throw e.inside("[key " + index + "]");
        }
        try {
            write(entry.getValue(), Object.class);
        } catch (Refusal e) {
            throw e.insideEntry(index, key);
        }
    }

    private void writeClass(Met met) throws IOException {
        if (met.number >= 0) {
            out.putCount(met.number);
            return;
        }
        met.number = namedClasses++;
        out.putCount(met.number);
        out.putString(met.form.type().getName());
        out.putInt(met.form.fingerprint());
    }
}
