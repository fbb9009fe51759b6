package mpi;

/** Equal blocks at equal distances. */
public class Vector extends Datatype {
    /** As {@link Datatype#Vector} if {@code inExtents}, and else as {@link Datatype#Hvector}. */
    public Vector(int count, int blocklength, int stride, Datatype oldtype, boolean inExtents) throws MPIException {
        super(layOut(count, blocklength, stride, mapOf(oldtype), inExtents));
    }

    private static TypeMap layOut(int count, int blocklength, long stride, TypeMap item, boolean inExtents) {
        if (count < 0) {
            throw Errors.of("the number of blocks is " + count);
        }
        TypeMapBuilder builder = new TypeMapBuilder().add(item, 0, 0);
        for (int i = 0; i < count; i++) {
            builder.add(item, blocklength, i * stride * (inExtents ? item.extent() : 1));
        }
        return builder.build();
    }
}
