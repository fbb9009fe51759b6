package io.jmpi.codec;

import java.io.IOException;
import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rebuilds one value from untrusted bytes. */
final class Decoder {
    /** The limit of the class file format. */
    private static final int LONGEST_NAME = 0xffff;

    private final Source in;
    private final Vocabulary vocabulary;
    private final Identities identities;
    private final HashBudget budget;
    private final List<Form> classes = new ArrayList<>();
    private final Deque<PutOff> putOff = new ArrayDeque<>();

    private record PutOff(FieldMembers members, Object value) {}

    Decoder(Source in, Vocabulary vocabulary) {
        this.in = in;
        this.vocabulary = vocabulary;
        identities = new Identities(vocabulary.keepsIdentity());
        budget = new HashBudget(identities, in.remaining());
    }

    @Nullable
    Object readWhole() throws IOException {
        Object value = read(0);
        for (PutOff deep; (deep = putOff.poll()) != null; ) {
            try {
                readFields(deep.members, deep.value, 0);
            } catch (Refusal e) {
                throw e.insideDeep(deep.members.type);
            }
        }
        identities.closeCycles();
        return value;
    }

    /** {@code depth} containers lie around the value. */
    private @Nullable Object read(int depth) throws IOException {
        Kind kind = Kind.ofCode(in.getByte());
        return kind == Kind.STRING ? in.getString() : read(kind, depth);
    }

    @SuppressWarnings({"JdkObsolete", "NullAway"}) // it rebuilds what was sent; a null where none may be throws
    private @Nullable Object read(Kind kind, int depth) throws IOException {
        return switch (kind) {
            case NULL -> null;
            case AGAIN -> identities.again(in.getCount());
            case ENUM -> readClass(kind).constants().get(in.getCount());
            case CUSTOM -> readCustom(readClass(kind));
            case ARRAY -> readArray(readClass(kind).type().componentType(), inside(depth));
            case RECORD -> readRecord(readClass(kind).components(), inside(depth));
            case OBJECT -> readObject(readClass(kind).fields(), depth);
            case LATER -> {
                FieldMembers members = readClass(Kind.OBJECT).fields();
                Object value = members.allocate();
                identities.putOff(value);
                putOff.add(new PutOff(members, value));
                yield value;
            }
            case LIST -> {
                int length = in.getElements(1);
                yield readSequence(new ArrayList<>(length), length, inside(depth));
            }
            case LINKED_LIST -> readSequence(new LinkedList<>(), in.getElements(1), inside(depth));
            case DEQUE -> readSequence(new ArrayDeque<>(), in.getElements(1), inside(depth));
            case SET -> {
                int length = in.getElements(1);
                yield readKeyed(LinkedHashSet.newLinkedHashSet(length), length, inside(depth));
            }
            case SORTED_SET -> readKeyed(new TreeSet<>(), in.getElements(1), inside(depth));
            case ENUM_SET -> readKeyed(EnumCollections.newSet(readEnumClass()), in.getElements(1), inside(depth));
            case MAP -> {
                int length = in.getElements(2);
                yield readKeyed(LinkedHashMap.newLinkedHashMap(length), length, inside(depth));
            }
            case SORTED_MAP -> readKeyed(new TreeMap<>(), in.getElements(2), inside(depth));
            case ENUM_MAP -> readKeyed(EnumCollections.newMap(readEnumClass()), in.getElements(2), inside(depth));
            case ENTRY -> new AbstractMap.SimpleImmutableEntry<>(read(inside(depth)), read(inside(depth)));
            case OPTIONAL -> Optional.ofNullable(read(inside(depth)));
            default -> {
                Object value = Scalars.read(kind, in);
                if (kind.hasIdentity()) {
                    identities.end(identities.begin(value, false), null);
                }
                yield value;
            }
        };
    }

    private static int inside(int depth) throws IOException {
        if (depth == StandardCodec.DEEPEST_NESTING) {
            throw new IOException("the value is nested more than " + StandardCodec.DEEPEST_NESTING + " deep");
        }
        return depth + 1;
    }

    private @Nullable Object readElement(int index, int depth) throws IOException {
        try {
            return read(depth);
        } catch (Refusal e) {
            throw e.inside("[" + index + "]");
        }
    }

    private Object readSequence(Collection<@Nullable Object> sequence, int length, int depth) throws IOException {
        int number = identities.begin(sequence, true);
        for (int i = 0; i < length; i++) {
            sequence.add(readElement(i, depth));
        }
        identities.end(number, null);
        return sequence;
    }

    /** Making an array does not initialise the class of its elements. */
    private Object readArray(Class<?> element, int depth) throws IOException {
        @Nullable Object[] array = (Object[]) Array.newInstance(element, in.getElements(1));
        int number = identities.begin(array, true);
        for (int i = 0; i < array.length; i++) {
            array[i] = readElement(i, depth);
        }
        identities.end(number, null);
        return array;
    }

    /** A set or a map. */
    private Object readKeyed(Object container, int length, int depth) throws IOException {
        KeyedContainer keyed = new KeyedContainer(container, budget);
        int number = identities.begin(container, true);
        for (int i = 0; i < length; i++) {
            long mentions = identities.mentions();
            Object key = readElement(i, depth);
            boolean mustWait = identities.mayLackFieldsSince(mentions);
            try {
                keyed.add(key, keyed.isMap() ? read(depth) : null, mustWait);
            } catch (Refusal e) {
                throw e.insideEntry(i, key);
            }
        }
        identities.end(number, keyed.isWaiting() ? keyed : null);
        return container;
    }

    private Object readRecord(RecordMembers members, int depth) throws IOException {
        long gaps = identities.gaps();
        long mentions = identities.mentions();
        @Nullable Object[] components = new Object[members.names.length];
        for (int i = 0; i < components.length; i++) {
            components[i] = readMember(members, i, depth);
        }
        if (identities.mayLackElementsSince(gaps)) {
            throw new Refusal(
                    "is a record with a collection that is unfinished, in a cycle or far down: " + members.cure());
        }
        Object value = members.make(components);
        if (identities.mayLackFieldsSince(mentions) && !members.holds(value, components)) {
            throw new Refusal("is a record whose constructor computes with unfinished objects, in a cycle or far down: "
                    + members.cure());
        }
        return value;
    }

    private @Nullable Object readMember(Members members, int index, int depth) throws IOException {
        try {
            Kind primitive = members.primitives[index];
            return primitive != null ? Scalars.read(primitive, in) : read(depth);
        } catch (Refusal e) {
            throw e.inside("." + members.names[index]);
        }
    }

    private Object readObject(FieldMembers members, int depth) throws IOException {
        boolean isSingleton = members.hasSingleton() && in.getByte() != 0;
        Object value = isSingleton ? members.singleton() : members.allocate();
        int number = identities.begin(value, false);
        if (!isSingleton) {
            readFields(members, value, inside(depth));
        }
        identities.end(number, null);
        return value;
    }

    private void readFields(FieldMembers members, Object value, int depth) throws IOException {
        for (int i = 0; i < members.names.length; i++) {
            members.set(value, i, readMember(members, i, depth));
        }
    }

    private @Nullable Object readCustom(Form form) throws IOException {
        Object value = Nested.decode(form.codec(), in);
        if (value != null && !form.type().isInstance(value)) {
            throw new Refusal("has a codec that gave a " + value.getClass().getTypeName() + " for a "
                    + form.type().getTypeName());
        }
        return value;
    }

    private Form readClass(Kind kind) throws IOException {
        int number = in.getCount();
        if (number == classes.size()) {
            Form named = vocabulary.named(kind, readName());
            if (in.getInt() != named.fingerprint()) {
                String parts = kind == Kind.RECORD ? "components" : kind == Kind.ENUM ? "constants" : "fields";
                throw new IOException(
                        "the sender's " + named.type().getName() + " has other " + parts + " than this rank's");
            }
            classes.add(named);
        } else if (number > classes.size() || classes.get(number).kind() != kind) {
            throw new IOException("class number " + number + " has not been named for this kind of value");
        }
        return classes.get(number);
    }

    private Class<?> readEnumClass() throws IOException {
        return vocabulary.named(Kind.ENUM, readName()).type();
    }

    private String readName() throws IOException {
        String name = in.getString();
        if (name.length() > LONGEST_NAME) {
            throw new IOException("a name is " + name.length() + " characters long");
        }
        return name;
    }
}
