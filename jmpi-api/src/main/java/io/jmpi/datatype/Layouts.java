package io.jmpi.datatype;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.TypeContents;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.StructLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** Translates memory layouts to datatypes. */
public final class Layouts {
    private Layouts() {}

    public static Datatype<MemorySegment> typeOf(MemoryLayout layout) {
        Typemap typemap = typemapOf(layout, 0);
        return Constructors.struct(
                typemap.depth(),
                Arithmetic.PLAIN,
                new TypeContents.OfLayout(layout),
                () -> typemap.resized(0, layout.byteSize()));
    }

    private static Typemap typemapOf(MemoryLayout layout, int nesting) {
        Constructors.checkDepth(nesting);
        if (layout instanceof PaddingLayout) {
            return Typemap.empty(ElementType.BYTE);
        } else if (layout instanceof SequenceLayout sequence) {
            Typemap element = typemapOf(sequence.elementLayout(), nesting + 1);
            return element.repeated(
                            sequence.elementCount(), sequence.elementLayout().byteSize())
                    .atDepth(element.depth() + 1);
        } else if (layout instanceof StructLayout struct) {
            List<Typemap> members = new ArrayList<>();
            long offset = 0;
            int depth = 0;
            for (MemoryLayout member : struct.memberLayouts()) {
                members.add(typemapOf(member, nesting + 1).movedBy(offset));
                depth = Math.max(depth, members.getLast().depth());
                offset += member.byteSize();
            }
            return Typemap.join(members, ElementType.BYTE).atDepth(depth + 1);
        } else if (layout instanceof ValueLayout value && value.carrier().isPrimitive()) {
            if (value.byteSize() > 1 && value.order() != ByteOrder.nativeOrder()) {
                throw new MpiException(ErrorClass.TYPE, "the layout " + value + " is not in native byte order");
            }
            return Typemap.of(Bases.primitiveOf(value.carrier()));
        }
        throw new MpiException(ErrorClass.TYPE, "a union or an address has no datatype: " + layout);
    }
}
