"""An asv plugin. It describes this machine, where asv would stop to ask, and gives a comparison three rounds."""

import sys
from typing import Any

if "asv.machine" in sys.modules:  # asv also imports this file among the benchmarks, where it has nothing to do.
    from asv.commands.continuous import Continuous
    from asv.machine import Machine, MachineCollection
    from asv.util import UserError

    try:
        MachineCollection.load(Machine.get_unique_machine_name())
    except UserError:
        defaults = Machine.get_defaults()
        MachineCollection.save(defaults["machine"], defaults)

    def _in_rounds(compare: Any = Continuous.run, **options: Any) -> Any:
        """An interleaved round has a new cache folder, and so new samples. A tracked figure cannot ask for rounds."""
        if options["interleave_rounds"] is not False:
            options["attribute"] = {"rounds": 3} | (options["attribute"] or {})
        return compare(**options)

    Continuous.run = staticmethod(_in_rounds)
