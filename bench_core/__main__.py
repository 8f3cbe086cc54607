import sys

from bench_core.commands.cli import main

sys.exit(main(sys.argv[1:]))
