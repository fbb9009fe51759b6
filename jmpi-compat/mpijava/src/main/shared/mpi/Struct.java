package mpi;

/** Blocks of different types that share a base type. */
public class Struct extends Datatype {
    /** As {@link Datatype#Struct}. */
    public Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        super(layOut(blocklengths, displacements, types));
    }

    private static TypeMap layOut(int[] blocklengths, int[] displacements, Datatype[] types) {
        int[] origins = Region.first(blocklengths.length, displacements, "displacements");
        if (types.length < origins.length) {
            throw Errors.of(origins.length + " blocks have only " + types.length + " types");
        }
        TypeMapBuilder builder = new TypeMapBuilder();
        for (int i = 0; i < origins.length; i++) {
            builder.add(mapOf(types[i]), blocklengths[i], origins[i]);
        }
        return builder.build();
    }
}
