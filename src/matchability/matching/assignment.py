import numpy as np
from scipy.optimize import linear_sum_assignment
def assign(gains, prices=None):
    return linear_sum_assignment(gains, maximize=True)[1]
