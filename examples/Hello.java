// Every rank says hello, and then they add up their numbers.
//
//   jmpiexec -n 4 Hello.java

import io.jmpi.Mpi;
import io.jmpi.Op;

void main() {
    Mpi.run(world -> {
        IO.println("Hello from rank " + world.rank() + " of " + world.size());

        int sum = world.allreduce(world.rank(), Op.SUM);
        if (world.rank() == 0) {
            IO.println("The ranks add up to " + sum);
        }
    });
}
