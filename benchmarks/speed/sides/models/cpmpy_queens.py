"""Eight queens as a CPMpy user writes it. The whole process is timed."""

import cpmpy as cp
import numpy as np

q, rows = cp.intvar(1, 8, shape=8), np.arange(8)
cp.Model(cp.AllDifferent(q), cp.AllDifferent(q + rows), cp.AllDifferent(q - rows)).solve("ortools", num_workers=1)
print(q.value().tolist())
