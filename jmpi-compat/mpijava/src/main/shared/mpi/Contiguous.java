package mpi;

/** The class of the types from {@link Datatype#Contiguous}. */
public class Contiguous extends Datatype {
    Contiguous(int count, Datatype oldtype) {
        super(new TypeMapBuilder().add(mapOf(oldtype), count, 0).build());
    }
}
