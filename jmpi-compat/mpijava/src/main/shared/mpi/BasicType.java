package mpi;

/** The class of the predefined types, such as {@link MPI#INT}. */
public class BasicType extends Datatype {
    BasicType(Element element) {
        super(TypeMap.of(element));
    }

    BasicType(TypeMap map, int code) {
        super(map);
        baseType = code;
    }
}
