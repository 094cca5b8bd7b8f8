fof(goal, conjecture, p).
