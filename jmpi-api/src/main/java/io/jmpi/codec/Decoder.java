package io.jmpi.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Rebuilds one value from untrusted bytes. Containers grow as their elements are read: if each were sized by its stated
 * length, nested ones could all claim the same remaining bytes.
 */
final class Decoder {
    /** The limit of the class file format. */
    private static final int LONGEST_NAME = 0xffff;

    private final Source in;
    private final ClassFinder finder;
    private final List<Class<?>> classes = new ArrayList<>();

    Decoder(Source in, ClassFinder finder) {
        this.in = in;
        this.finder = finder;
    }

    /** {@code depth} containers lie around the value. */
    @Nullable
    @SuppressWarnings({"JdkObsolete", "NullAway"}) // it rebuilds what was sent; a null where none may be throws
    Object read(int depth) throws IOException {
        Kind kind = Kind.ofCode(in.getByte());
        return switch (kind) {
            case NULL -> null;
            case ENUM -> readEnum();
            case ARRAY -> readArray(inside(depth));
            case RECORD -> readRecord(inside(depth));
            case LIST -> fill(new ArrayList<>(), inside(depth));
            case LINKED_LIST -> fill(new LinkedList<>(), inside(depth));
            case DEQUE -> fill(new ArrayDeque<>(), inside(depth));
            case SET -> fill(new LinkedHashSet<>(), inside(depth));
            case SORTED_SET -> fill(new TreeSet<>(), inside(depth));
            case MAP -> fillMap(new LinkedHashMap<>(), inside(depth));
            case SORTED_MAP -> fillMap(new TreeMap<>(), inside(depth));
            case ENTRY -> new AbstractMap.SimpleImmutableEntry<>(read(inside(depth)), read(inside(depth)));
            case OPTIONAL -> Optional.ofNullable(read(inside(depth)));
            default -> Scalars.read(kind, in);
        };
    }

    private static int inside(int depth) throws IOException {
        if (depth == StandardCodec.DEEPEST_NESTING) {
            throw new IOException("the value is nested more than " + StandardCodec.DEEPEST_NESTING + " deep");
        }
        return depth + 1;
    }

    private Collection<@Nullable Object> fill(Collection<@Nullable Object> collection, int depth) throws IOException {
        for (int left = in.getLength(1); left > 0; left--) {
            if (!collection.add(read(depth))) {
                throw new IOException("a set holds two equal elements");
            }
        }
        return collection;
    }

    private Object fillMap(Map<@Nullable Object, @Nullable Object> map, int depth) throws IOException {
        int length = in.getLength(2);
        for (int i = 0; i < length; i++) {
            map.put(read(depth), read(depth));
            if (map.size() == i) {
                throw new IOException("a map holds two equal keys");
            }
        }
        return map;
    }

    private Object readArray(int depth) throws IOException {
        Class<?> element = readClass(Kind.ARRAY).componentType();
        Collection<@Nullable Object> elements = fill(new ArrayList<@Nullable Object>(), depth);
        // Making an array does not initialise the class of its elements.
        return elements.toArray((Object[]) Array.newInstance(element, elements.size()));
    }

    private Object readRecord(int depth) throws IOException {
        RecordShape shape = RecordShape.of(readClass(Kind.RECORD));
        @Nullable Object[] components = new Object[shape.size()];
        for (int i = 0; i < components.length; i++) {
            components[i] = read(depth);
        }
        return shape.make(components);
    }

    @SuppressWarnings("unchecked")
    private <E extends Enum<E>> Object readEnum() throws IOException {
        return Enum.valueOf((Class<E>) readClass(Kind.ENUM), readName());
    }

    /** The class is loaded but not initialised, so none of its code has run by the time that it is refused. */
    private Class<?> readClass(Kind kind) throws IOException {
        int number = in.getCount();
        if (number > classes.size()) {
            throw new IOException("class number " + number + " has not been named");
        }
        boolean first = number == classes.size();
        if (first) {
            String name = readName();
            Class<?> found = finder.find(name);
            if (found == null) {
                throw new IOException("there is no class " + name);
            }
            classes.add(found);
        }
        Class<?> type = classes.get(number);
        if (Kind.of(type) != kind || (kind == Kind.ENUM && !type.isEnum())) {
            String due = kind == Kind.RECORD ? "a record" : kind == Kind.ENUM ? "an enum" : "an array of objects";
            throw new IOException(type.getTypeName() + " is not " + due);
        }
        if (first && kind == Kind.RECORD && in.getInt() != RecordShape.of(type).fingerprint) {
            throw new IOException("the sender's " + type.getName() + " has other components than this rank's");
        }
        return type;
    }

    private String readName() throws IOException {
        String name = in.getString();
        if (name.length() > LONGEST_NAME) {
            throw new IOException("a name is " + name.length() + " characters long");
        }
        return name;
    }
}
