package io.jmpi.codec;

import java.lang.reflect.InvocationTargetException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The components of a record, or the fields of an ordinary class. */
abstract sealed class Members permits RecordMembers, FieldMembers {
    final Class<?> type;
    final String[] names;

    /** Boxed, if they are primitive. */
    final Class<?>[] types;

    /** Null for a reference. A primitive travels without its kind. */
    final @Nullable Kind[] primitives;

    /** A hash of the names and types, which tells when two ranks have different versions of the class. */
    final int fingerprint;

    Members(Class<?> type, List<String> names, List<? extends Class<?>> declared) {
        this.type = type;
        this.names = names.toArray(new String[0]);
        types = new Class<?>[names.size()];
        primitives = new Kind[names.size()];
        int hash = 0;
        for (int i = 0; i < types.length; i++) {
            types[i] = StandardCodec.boxed(declared.get(i));
            primitives[i] = declared.get(i).isPrimitive() ? Kind.of(types[i]) : null;
            hash = 31 * (31 * hash + names.get(i).hashCode())
                    + declared.get(i).getName().hashCode();
        }
        fingerprint = hash;
    }

    abstract @Nullable Object get(Object instance, int member) throws Refusal;

    static Refusal threw(String what, ReflectiveOperationException e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        return new Refusal(what + " threw " + cause, cause);
    }
}
