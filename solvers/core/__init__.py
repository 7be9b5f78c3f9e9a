"""What all backends share: questions, budgets, results, the machine protocols and the table of backends."""
