# Made by jmpi tune, in 10 trials, for: --simulate ring:4 --trace trace (recorded in 112.196 ms)
# Tuned, it takes 0.1% less time: 46.99 ms against 47.05 ms.
# It assumes this network, which no profile can set: --topology ring:4 --routing dimension-order
# mapping: gains 57.37 us
format = 1
ranks = 4
hosts = 4
mapping = 0 3 1 2
