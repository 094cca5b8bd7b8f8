% Status : Theorem
fof(goal, conjecture, p | ~ p).
