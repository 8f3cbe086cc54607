"""An asv plugin that describes this machine on first use, where asv would stop to ask."""

import sys

if "asv.machine" in sys.modules:  # asv also imports this file among the benchmarks, where it has nothing to do.
    from asv.machine import Machine, MachineCollection
    from asv.util import UserError

    try:
        MachineCollection.load(Machine.get_unique_machine_name())
    except UserError:
        defaults = Machine.get_defaults()
        MachineCollection.save(defaults["machine"], defaults)
