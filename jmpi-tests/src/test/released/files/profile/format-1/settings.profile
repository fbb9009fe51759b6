format = 1
ranks = 2
jmpi.collective.allreduce[16385..32k] = rabenseifner
property.tile = 64
env.SOLVER = cg
