package mpi;

/** Blocks of any lengths at any displacements. */
public class Indexed extends Datatype {
    /** As {@link Datatype#Indexed} if {@code inExtents}, and else as {@link Datatype#Hindexed}. */
    public Indexed(int[] blocklengths, int[] displacements, Datatype oldtype, boolean inExtents) throws MPIException {
        super(layOut(blocklengths, displacements, mapOf(oldtype), inExtents));
    }

    private static TypeMap layOut(int[] blocklengths, int[] displacements, TypeMap item, boolean inExtents) {
        int[] origins = Region.first(blocklengths.length, displacements, "displacements");
        TypeMapBuilder builder = new TypeMapBuilder().add(item, 0, 0);
        for (int i = 0; i < origins.length; i++) {
            builder.add(item, blocklengths[i], (long) origins[i] * (inExtents ? item.extent() : 1));
        }
        return builder.build();
    }
}
