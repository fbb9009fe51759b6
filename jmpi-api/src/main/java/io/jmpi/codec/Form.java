package io.jmpi.codec;

import io.jmpi.Codec;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one class travel.
 *
 * @param type the class that a message names for them, if their kind names one
 * @param members of a record or an ordinary class
 * @param constants of an enum
 * @param fingerprint differs between versions of the class whose values would be misread
 */
record Form(
        Kind kind,
        Class<?> type,
        @Nullable Members members,
        List<?> constants,
        @Nullable Codec<Object> custom,
        int fingerprint) {
    private static final ClassValue<Optional<Form>> BUILT_IN = new ClassValue<>() {
        @Override
        protected Optional<Form> computeValue(Class<?> type) {
            Kind kind = Kind.of(type);
            if (kind == Kind.RECORD) {
                return Optional.ofNullable(of(kind, RecordMembers.of(type)));
            } else if (kind == Kind.ENUM) {
                return Optional.of(ofEnum(type.isEnum() ? type : type.getSuperclass()));
            }
            return kind == null ? Optional.empty() : Optional.of(new Form(kind, type, null, List.of(), null, 0));
        }
    };

    private static final ClassValue<Optional<Form>> BY_FIELDS = new ClassValue<>() {
        @Override
        protected Optional<Form> computeValue(Class<?> type) {
            return Optional.ofNullable(of(Kind.OBJECT, FieldMembers.of(type)));
        }
    };

    /** Null for a class that needs the program's leave, and for a record that is closed to jmpi. It initialises an enum. */
    static @Nullable Form builtIn(Class<?> type) {
        return BUILT_IN.get(type).orElse(null);
    }

    /** Null if the class is closed to jmpi. */
    static @Nullable Form byFields(Class<?> type) {
        return BY_FIELDS.get(type).orElse(null);
    }

    @SuppressWarnings("unchecked") // it only gets instances of the type
    static Form custom(Class<?> type, Codec<?> codec) {
        return new Form(Kind.CUSTOM, type, null, List.of(), (Codec<Object>) codec, 0);
    }

    private static @Nullable Form of(Kind kind, @Nullable Members members) {
        return members == null ? null : new Form(kind, members.type, members, List.of(), null, members.fingerprint);
    }

    private static Form ofEnum(Class<?> type) {
        List<?> constants = List.of(type.getEnumConstants());
        int hash = 0;
        for (Object constant : constants) {
            hash = 31 * hash + ((Enum<?>) constant).name().hashCode();
        }
        return new Form(Kind.ENUM, type, null, constants, null, hash);
    }

    RecordMembers components() {
        return (RecordMembers) Objects.requireNonNull(members);
    }

    FieldMembers fields() {
        return (FieldMembers) Objects.requireNonNull(members);
    }

    Codec<Object> codec() {
        return Objects.requireNonNull(custom);
    }
}
