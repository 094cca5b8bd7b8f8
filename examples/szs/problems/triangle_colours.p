% Problem  : Two colours are too few for a triangle.
% Status   : Unsatisfiable
cnf(coloured, axiom, red(X) | blue(X)).
cnf(reds_apart, axiom, ~ edge(X, Y) | ~ red(X) | ~ red(Y)).
cnf(blues_apart, axiom, ~ edge(X, Y) | ~ blue(X) | ~ blue(Y)).
cnf(ab, axiom, edge(a, b)).
cnf(bc, axiom, edge(b, c)).
cnf(ca, axiom, edge(c, a)).
