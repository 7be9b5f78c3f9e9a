"""The kernel compiler and the rules compiler, which alone know LLVM."""
