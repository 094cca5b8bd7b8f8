"""Chains: the static ones of the meta, and what the conditions of a call say about them."""
