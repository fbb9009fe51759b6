import io.jmpi.{Buf, Codec, Mpi}
import scala.jdk.CollectionConverters.*

case class Reading(station: String, values: List[Double], note: Option[String])

def readingOf(rank: Int) = Reading(s"station $rank", List.fill(1000)(rank + 0.5), Option.when(rank > 0)("late"))

@main def readings(): Unit = Mpi.run { world =>
  val codec: Codec[Reading] = Codec.standard[Reading]()
    .allowing(classOf[Reading], classOf[::[?]], Nil.getClass, classOf[Some[?]], None.getClass)
  val all = world.allgatherObjects(readingOf(world.rank()), codec).asScala
  require(all == Seq.tabulate(world.size())(readingOf))

  val sum = world.exactSum(Buf.of(readingOf(world.rank()).values.toArray))
  if world.rank() == 0 then println(s"${all.size} readings, $sum")
}
