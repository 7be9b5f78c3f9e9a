"""Players that learn: one loop, the parts that it is made of, and the files that it leaves."""
