from solvers.cli import main

main()
