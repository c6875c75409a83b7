"""A reference as a lattice, and what adds to it: annotations, more references and inline alternatives."""
