package io.jmpi.codec;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The classes that one codec takes: the built-in ones, and those that the program has added. Immutable. */
final class Vocabulary {
    private final ClassFinder finder;

    // By the name of the class, in the order in which they were added.
    private final SequencedMap<String, Form> allowed;
    private final SequencedMap<String, Form> customs;

    private final boolean keepsIdentity;

    Vocabulary(ClassFinder finder) {
        this(finder, Collections.emptyNavigableMap(), Collections.emptyNavigableMap(), false);
    }

    private Vocabulary(
            ClassFinder finder,
            SequencedMap<String, Form> allowed,
            SequencedMap<String, Form> customs,
            boolean keepsIdentity) {
        this.keepsIdentity = keepsIdentity;
        this.finder = finder;
        this.allowed = allowed;
        this.customs = customs;
    }

    Vocabulary allowing(Class<?>[] types) {
        SequencedMap<String, Form> more = new LinkedHashMap<>(allowed);
        for (Class<?> type : types) {
            // No object has an abstract class, and the reflection calls arrays and primitives abstract too.
            Form form = Modifier.isAbstract(type.getModifiers()) || type.isRecord() || type.isEnum()
                    ? null
                    : Form.byFields(type);
            if (form != null) {
                more.put(type.getName(), form);
            } else if (!Modifier.isAbstract(type.getModifiers()) && !isTakenWhole(type)) {
                throw new MpiException(
                        ErrorClass.ARG,
                        type.getTypeName() + " cannot be allowed, as " + Advice.whyClosed(type) + ". Give it a codec: "
                                + call(List.of(), type));
            }
        }
        return new Vocabulary(finder.alsoIn(types), more, customs, true);
    }

    /** A program's subclass of a collection travels too, but without its own fields. */
    private static boolean isTakenWhole(Class<?> type) {
        return type.isRecord() || type.isEnum() || (Kind.of(type) != null && FieldMembers.isOfJdk(type));
    }

    Vocabulary with(Class<?> type, Codec<?> codec) {
        SequencedMap<String, Form> more = new LinkedHashMap<>(customs);
        more.putLast(type.getName(), Form.custom(type, codec));
        return new Vocabulary(finder.alsoIn(type), allowed, more, keepsIdentity);
    }

    /** Whether an object that is referred to twice arrives as one. Ordinary classes count on that, and it takes time. */
    boolean keepsIdentity() {
        return keepsIdentity;
    }

    /** Null if the codec does not take the class. */
    @Nullable
    Form find(Class<?> type) {
        Form exact = customs.getOrDefault(type.getName(), allowed.get(type.getName()));
        if (exact != null && exact.type() == type) {
            return exact;
        }
        for (Form custom : customs.sequencedValues().reversed()) {
            if (custom.type().isAssignableFrom(type)) {
                return custom;
            }
        }
        return Form.builtIn(type);
    }

    Form formOf(Class<?> type) throws Refusal {
        Form form = find(type);
        if (form == null) {
            throw Advice.about(type, this);
        }
        return form;
    }

    /** For a name from a message. A class that is refused has not been initialised, so none of its code has run. */
    Form named(Kind kind, String name) throws IOException {
        Form added = kind == Kind.OBJECT ? allowed.get(name) : kind == Kind.CUSTOM ? customs.get(name) : null;
        if (added != null) {
            return added;
        }
        Class<?> type = finder.find(name);
        if (type == null) {
            throw new IOException("there is no class " + name);
        } else if (kind == Kind.CUSTOM) {
            throw new Refusal("is a " + type.getTypeName() + " that a codec of its own has written: pass "
                    + call(List.of(), type));
        } else if (kind == Kind.OBJECT) {
            throw Advice.about(type, this);
        } else if (kind == Kind.ENUM ? !type.isEnum() : Kind.of(type) != kind) {
            String due = kind == Kind.RECORD ? "a record" : kind == Kind.ENUM ? "an enum" : "an array of objects";
            throw new IOException(type.getTypeName() + " is not " + due);
        }
        Form form = Form.builtIn(type);
        if (form == null) {
            throw Advice.about(type, this);
        }
        return form;
    }

    /** The source text of this codec, with more classes allowed and perhaps one more that has a codec of its own. */
    String call(Collection<Class<?>> more, @Nullable Class<?> custom) {
        String classes = Stream.concat(allowed.values().stream().map(Form::type), more.stream())
                .map(type -> type.getSimpleName() + ".class")
                .collect(Collectors.joining(", "));
        return Stream.concat(customs.values().stream().map(Form::type), Stream.ofNullable(custom))
                .map(type -> ".with(" + type.getSimpleName() + ".class, yourCodec)")
                .collect(Collectors.joining(
                        "", "Codec.standard()" + (classes.isEmpty() ? "" : ".allowing(" + classes + ")"), ""));
    }
}
