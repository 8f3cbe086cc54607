"""The classifier `lc_invariant`, and the invariants under local complementation that it compares."""
