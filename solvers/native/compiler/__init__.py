"""Translates a kernel's source to LLVM's IR. Run as a program, it turns that IR into machine code."""
