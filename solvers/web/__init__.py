"""The workbench: a local page on which specs are edited, solved and played.

The server never loads a spec. It leaves that to the processes of `worker`, which are confined to its folder.
"""
