import gc
import sys

from bench_core.commands.cli import main

code = main(sys.argv[1:])
gc.freeze()  # Collecting the libraries' objects on the way out takes half a second.
sys.exit(code)
