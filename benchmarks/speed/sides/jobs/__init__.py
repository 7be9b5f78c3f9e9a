"""Real jobs, modelled for CP-SAT as an expert writes them. Each function takes data files and returns the model."""
