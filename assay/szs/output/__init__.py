"""Prover output to results: `scan` finds claims, `runs` groups them, `verdict` weighs a group."""
