"""The kernel compiler and the rules compiler, which alone know Numba and LLVM."""
