import io.jmpi.Buf
import io.jmpi.Codec
import io.jmpi.Mpi
import io.jmpi.Op
import java.time.LocalDate

sealed interface State

data object Open : State

data class Sent(val day: LocalDate) : State

data class Order(val id: Int, val items: List<String>, val state: State, val note: String?)

@JvmRecord
data class Point(val x: Double, val y: Double)

fun orderOf(rank: Int) = Order(rank, listOf("tea"), if (rank == 0) Open else Sent(LocalDate.EPOCH), null)

fun main() = Mpi.run { world ->
    val codec: Codec<Order> = Codec.standard<Order>().allowing(Order::class.java, Open::class.java, Sent::class.java)
    val orders = world.allgatherObjects(orderOf(world.rank()), codec)
    check(orders == List(world.size(), ::orderOf) && orders[0].state === Open)

    val point = arrayOf(Point(1.0, world.rank().toDouble()))
    world.allreduce(Buf.of(point), Op.SUM)
    if (world.rank() == 0) println("${orders.size} orders, ${point[0]}")
}
