"""The expression language: its parser, its builtins and the plain evaluator, which defines it."""
