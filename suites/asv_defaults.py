"""An asv plugin. It describes this machine, where asv would stop to ask, and gives a comparison more samples."""

import os
import sys

if "asv.machine" in sys.modules:  # asv also imports this file among the benchmarks, where it has nothing to do.
    from asv.machine import Machine, MachineCollection
    from asv.util import UserError

    try:
        MachineCollection.load(Machine.get_unique_machine_name())
    except UserError:
        defaults = Machine.get_defaults()
        MachineCollection.save(defaults["machine"], defaults)

    if "continuous" in sys.argv:
        os.environ.setdefault("BENCH_ASV_SAMPLES", "15")
