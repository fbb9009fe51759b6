package io.jmpi.datatype;

import static java.lang.invoke.MethodType.methodType;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/** A record of primitives: its components in order and without padding, and the code that moves them. */
public final class RecordType {
    private static final ClassValue<RecordType> CACHE = new ClassValue<>() {
        @Override
        protected RecordType computeValue(Class<?> type) {
            try {
                return new RecordType(type);
            } catch (ReflectiveOperationException e) {
                throw new MpiException(ErrorClass.TYPE, "cannot take " + type.getName() + " apart", e);
            }
        }
    };

    /** Indexed by the code of a primitive. */
    private static final List<ValueLayout> LAYOUTS = List.of(
            ValueLayout.JAVA_BYTE,
            ValueLayout.JAVA_BOOLEAN,
            ValueLayout.JAVA_CHAR_UNALIGNED,
            ValueLayout.JAVA_SHORT_UNALIGNED,
            ValueLayout.JAVA_INT_UNALIGNED,
            ValueLayout.JAVA_LONG_UNALIGNED,
            ValueLayout.JAVA_FLOAT_UNALIGNED,
            ValueLayout.JAVA_DOUBLE_UNALIGNED);

    public final ElementType<?> datatype;

    /** (MemorySegment, long, Object)void, for each component. */
    private final MethodHandle[] writers;

    /** (MemorySegment, long)Object. */
    private final MethodHandle reader;

    public static RecordType of(Class<?> type) {
        return CACHE.get(type);
    }

    private RecordType(Class<?> type) throws ReflectiveOperationException {
        RecordComponent[] components = type.getRecordComponents();
        if (components == null || components.length == 0) {
            throw new MpiException(ErrorClass.TYPE, type.getName() + " is not a record with components");
        }
        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle plus = lookup.findStatic(Long.class, "sum", methodType(long.class, long.class, long.class));
        Class<?>[] classes = new Class<?>[components.length];
        MethodHandle[] getters = new MethodHandle[components.length];
        writers = new MethodHandle[components.length];
        List<Typemap> fields = new ArrayList<>();
        long size = 0;
        for (int i = 0; i < components.length; i++) {
            classes[i] = components[i].getType();
            if (!classes[i].isPrimitive()) {
                throw new MpiException(
                        ErrorClass.TYPE,
                        "the component " + components[i].getName() + " of " + type.getName() + " is not a primitive");
            }
            ElementType<?> primitive = Bases.primitiveOf(classes[i]);
            VarHandle field = MethodHandles.filterCoordinates(
                    LAYOUTS.get(primitive.code()).varHandle(), 1, MethodHandles.insertArguments(plus, 1, size));
            MethodHandle accessor = lookup.unreflect(opened(components[i].getAccessor(), type))
                    .asType(methodType(classes[i], Object.class));
            writers[i] = MethodHandles.filterArguments(field.toMethodHandle(VarHandle.AccessMode.SET), 2, accessor);
            getters[i] = field.toMethodHandle(VarHandle.AccessMode.GET);
            fields.add(Typemap.of(primitive).movedBy(size));
            size += primitive.size();
        }
        reader = reading(lookup.unreflectConstructor(opened(type.getDeclaredConstructor(classes), type)), getters);
        Typemap typemap = Typemap.join(fields, ElementType.BYTE).atDepth(1);
        datatype = new Derived<>(type.getSimpleName(), typemap, type.arrayType(), null);
    }

    /** Feeds each parameter from its getter, all of which share one segment and offset. */
    private static MethodHandle reading(MethodHandle constructor, MethodHandle[] getters) {
        MethodHandle handle = MethodHandles.dropArguments(constructor, getters.length, MemorySegment.class, long.class);
        for (int i = getters.length - 1; i >= 0; i--) {
            handle = MethodHandles.foldArguments(handle, i, getters[i]);
        }
        return handle.asType(methodType(Object.class, MemorySegment.class, long.class));
    }

    private static <T extends AccessibleObject> T opened(T member, Class<?> type) {
        if (!member.trySetAccessible()) {
            throw new MpiException(
                    ErrorClass.TYPE,
                    type.getName() + " must be public and exported, or its package open, to the module io.jmpi");
        }
        return member;
    }

    /** As for any base that cannot be used, a failure is an {@link IllegalStateException}. */
    void write(Object record, MemorySegment to, long offset) {
        try {
            for (MethodHandle writer : writers) {
                writer.invokeExact(to, offset, record);
            }
        } catch (Throwable e) {
            throw new IllegalStateException("reading a " + datatype + " threw " + e, e);
        }
    }

    Object read(MemorySegment from, long offset) {
        try {
            return (Object) reader.invokeExact(from, offset);
        } catch (Throwable e) {
            throw new IllegalStateException("making a " + datatype + " threw " + e, e);
        }
    }
}
