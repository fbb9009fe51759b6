package io.jmpi.datatype;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the components of a record lie in a message: in order, without padding, and with nested records in their places. An enum
 * is its ordinal as an {@code int}, or -1 for null.
 *
 * @param constructor takes references as {@code Object}, and returns one
 */
record RecordLayout(List<Part> parts, MethodHandle constructor, Typemap typemap, Arithmetic arithmetic) {
    /** Bounds the code that is generated for one class. */
    static final int MOST_COMPONENTS = 1024;

    /**
     * @param path names it from the outermost record on
     * @param accessor takes an {@code Object}, and returns a primitive or an {@code Object}
     * @param nested null unless the type is a record
     */
    record Part(
            String path,
            Class<?> type,
            MethodHandle accessor,
            @Nullable RecordLayout nested) {
        int bytes() {
            return (int) typemap().shape().size();
        }

        private Typemap typemap() {
            return nested != null
                    ? nested.typemap()
                    : Typemap.of(type.isEnum() ? ElementType.INT : Bases.primitiveOf(type));
        }
    }

    static RecordLayout of(Class<?> type) throws ReflectiveOperationException {
        RecordLayout layout =
                type.isRecord() ? of(type, type.getSimpleName(), new ArrayList<>(), new ArrayList<>()) : null;
        if (layout == null || layout.typemap.shape().size() == 0) {
            throw new MpiException(ErrorClass.TYPE, type.getName() + " is not a record with components");
        }
        return layout;
    }

    /** {@code around} has the records that it lies in, and {@code all} the parts so far of the outermost one. */
    private static RecordLayout of(Class<?> type, String path, List<Class<?>> around, List<Part> all)
            throws ReflectiveOperationException {
        if (around.contains(type)) {
            throw unfit(path, "is a " + type.getName() + " within another, and so has no fixed size");
        }
        around.add(type);
        Constructors.checkDepth(around.size());
        List<Part> parts = new ArrayList<>();
        List<Typemap> fields = new ArrayList<>();
        Arithmetic arithmetic = Arithmetic.PLAIN;
        long size = 0;
        for (RecordComponent component : type.getRecordComponents()) {
            Class<?> held = component.getType();
            String name = path + "." + component.getName();
            if (!held.isPrimitive() && !held.isEnum() && !held.isRecord()) {
                throw unfit(name, "is a " + held.getTypeName() + ", which is not a primitive, an enum or a record");
            }
            MethodHandle accessor = MethodHandles.lookup().unreflect(opened(component.getAccessor(), type));
            RecordLayout nested = held.isRecord() ? of(held, name, around, all) : null;
            Part part = new Part(name, held, accessor.asType(accessor.type().erase()), nested);
            all.add(part);
            if (all.size() > MOST_COMPONENTS) {
                throw unfit(
                        name,
                        "is past the " + MOST_COMPONENTS + " components that a record may hold, nested ones included");
            }
            parts.add(part);
            fields.add(part.typemap().movedBy(size));
            size += part.bytes();
            arithmetic = arithmetic.and(
                    held.isEnum() ? Arithmetic.NONE : nested == null ? Arithmetic.PLAIN : nested.arithmetic);
        }
        around.removeLast();
        Class<?>[] classes = new Class<?>[parts.size()];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = parts.get(i).type();
        }
        MethodHandle constructor =
                MethodHandles.lookup().unreflectConstructor(opened(type.getDeclaredConstructor(classes), type));
        return new RecordLayout(
                parts,
                constructor.asType(constructor.type().erase()),
                Typemap.join(fields, ElementType.BYTE).atDepth(1),
                arithmetic);
    }

    private static MpiException unfit(String path, String why) {
        return new MpiException(
                ErrorClass.TYPE, path + " " + why + ". Send such records as objects, with sendObject and its kin");
    }

    private static <T extends AccessibleObject> T opened(T member, Class<?> type) {
        if (!member.trySetAccessible()) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    type.getName() + " must be public and exported, or its package open, to the module io.jmpi");
        }
        return member;
    }
}
