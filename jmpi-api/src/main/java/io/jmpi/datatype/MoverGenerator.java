package io.jmpi.datatype;

import static java.lang.constant.ConstantDescs.BSM_CLASS_DATA_AT;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.constant.ClassDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes the {@link RecordMover} of one record class: the two loops that a program would write by hand. It reaches accessors and
 * constructors, which may be private, through handles that are constants of its class, so the JIT inlines them.
 */
final class MoverGenerator {
    private static final ClassDesc MOVER = ClassDesc.of(RecordMover.class.getName());
    private static final ClassDesc BYTES = CD_byte.arrayType();
    private static final ClassDesc OBJECTS = CD_Object.arrayType();

    // The local variables of both loops, which begin with their parameters.
    private static final int RECORDS = 1;
    private static final int INDEX = 2;
    private static final int END = 3;
    private static final int MESSAGE = 4;
    private static final int AT = 5;
    private static final int OUTERMOST = 6;

    private final RecordLayout layout;
    private final int size;
    private final List<Object> constants = new ArrayList<>();

    private MoverGenerator(RecordLayout layout) {
        this.layout = layout;
        size = (int) layout.typemap().shape().size();
    }

    static RecordMover moverOf(RecordLayout layout) throws ReflectiveOperationException {
        MoverGenerator generator = new MoverGenerator(layout);
        MethodTypeDesc loop = MethodTypeDesc.of(CD_void, OBJECTS, CD_int, CD_int, BYTES);
        byte[] bytes = ClassFile.of()
                .build(
                        MOVER.nested("Generated"),
                        type -> type.withSuperclass(MOVER)
                                .withMethodBody(
                                        INIT_NAME,
                                        MTD_void,
                                        0,
                                        code -> code.aload(0)
                                                .invokespecial(MOVER, INIT_NAME, MTD_void)
                                                .return_())
                                .withMethodBody("write", loop, 0, code -> generator.loop(code, true))
                                .withMethodBody("read", loop, 0, code -> generator.loop(code, false)));
        Class<?> mover = MethodHandles.lookup()
                .defineHiddenClassWithClassData(bytes, List.copyOf(generator.constants), true)
                .lookupClass();
        return (RecordMover) mover.getDeclaredConstructor().newInstance();
    }

    private void loop(CodeBuilder code, boolean writing) {
        Label next = code.newLabel();
        Label done = code.newLabel();
        code.iconst_0().istore(AT);
        Label test = code.newBoundLabel();
        code.iload(INDEX).iload(END).if_icmpge(done).aload(RECORDS).iload(INDEX);
        if (writing) {
            Label present = code.newLabel();
            code.aaload().astore(OUTERMOST).aload(OUTERMOST).ifnonnull(present);
            place(code, 0).loadConstant(size);
            call(code, "clear", CD_void, BYTES, CD_int, CD_int).goto_(next).labelBinding(present);
            write(code, layout, OUTERMOST, 0);
        } else {
            read(code, layout, 0);
            code.aastore();
        }
        code.labelBinding(next)
                .iinc(INDEX, 1)
                .iinc(AT, size)
                .goto_(test)
                .labelBinding(done)
                .return_();
    }

    /** The record is in the local variable {@code slot}. */
    private void write(CodeBuilder code, RecordLayout record, int slot, int start) {
        int offset = start;
        for (RecordLayout.Part part : record.parts()) {
            RecordLayout nested = part.nested();
            if (nested == null) {
                place(code, offset);
            }
            constant(code, part.accessor(), CD_MethodHandle).aload(slot);
            invoke(code, part.accessor());
            if (nested != null) {
                call(code.ldc(part.path()), "present", CD_Object, CD_Object, CD_String)
                        .astore(slot + 1);
                write(code, nested, slot + 1, offset);
            } else if (part.type().isEnum()) {
                call(call(code, "ordinalOf", CD_int, CD_Object), "put", CD_void, BYTES, CD_int, CD_int);
            } else {
                call(code, "put", CD_void, BYTES, CD_int, descOf(part.type()));
            }
            offset += part.bytes();
        }
    }

    /** Leaves the record on the stack. */
    private void read(CodeBuilder code, RecordLayout record, int start) {
        constant(code, record.constructor(), CD_MethodHandle);
        int offset = start;
        for (RecordLayout.Part part : record.parts()) {
            RecordLayout nested = part.nested();
            if (nested != null) {
                read(code, nested, offset);
            } else if (part.type().isEnum()) {
                call(place(code, offset), "getInt", CD_int, BYTES, CD_int);
                constant(code, part.type().getEnumConstants(), OBJECTS).ldc(part.path());
                call(code, "constantOf", CD_Object, CD_int, OBJECTS, CD_String);
            } else {
                String name = part.type().getName();
                call(
                        place(code, offset),
                        "get" + Character.toUpperCase(name.charAt(0)) + name.substring(1),
                        descOf(part.type()),
                        BYTES,
                        CD_int);
            }
            offset += part.bytes();
        }
        invoke(code, record.constructor());
    }

    /** Pushes the bytes, and the index of a place in the present record. */
    private static CodeBuilder place(CodeBuilder code, int offset) {
        return code.aload(MESSAGE).iload(AT).loadConstant(offset).iadd();
    }

    private CodeBuilder constant(CodeBuilder code, Object value, ClassDesc type) {
        constants.add(value);
        return code.ldc(DynamicConstantDesc.ofNamed(BSM_CLASS_DATA_AT, DEFAULT_NAME, type, constants.size() - 1));
    }

    private static void invoke(CodeBuilder code, MethodHandle handle) {
        code.invokevirtual(
                CD_MethodHandle,
                "invokeExact",
                handle.type().describeConstable().orElseThrow());
    }

    private static CodeBuilder call(CodeBuilder code, String name, ClassDesc result, ClassDesc... parameters) {
        return code.invokestatic(MOVER, name, MethodTypeDesc.of(result, parameters));
    }

    private static ClassDesc descOf(Class<?> primitive) {
        return ClassDesc.ofDescriptor(primitive.descriptorString());
    }
}
