"""Isabelle `use_theories` payloads to verdicts, for the whole payload and for each lemma."""
