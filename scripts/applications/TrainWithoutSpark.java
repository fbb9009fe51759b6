// Runs the training loop of examples/spark/TrainModel.java under a launcher, with each rank's rows as Spark would deal
// them.
// The argument is the number of steps.

import io.jmpi.Comm;
import io.jmpi.Mpi;

static final int ROWS = 10_000;

void main(String[] args) throws ReflectiveOperationException {
    Class<?> example = Class.forName("TrainModel");
    Method row = example.getDeclaredMethod("row", int.class);
    Method train = example.getDeclaredMethod("train", Comm.class, Iterator.class, int.class);
    AccessibleObject.setAccessible(new Method[] {row, train}, true);
    Mpi.run(world -> {
        List<Object> rows = new ArrayList<>();
        for (int id = ROWS * world.rank() / world.size(); id < ROWS * (world.rank() + 1) / world.size(); id++) {
            rows.add(row.invoke(null, id));
        }
        train.invoke(null, world, rows.iterator(), Integer.parseInt(args[0]));
    });
}
