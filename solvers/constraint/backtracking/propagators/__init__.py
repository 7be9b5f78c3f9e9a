"""The propagators, one to a module.

A propagator removes values that no solution of its constraint has, and is False when there is no solution left.
It need not remove them all at once, as its own changes wake it again. But when all its variables are fixed it must tell
whether the constraint holds, and when a definition's inputs are fixed it must fix the target.
"""
