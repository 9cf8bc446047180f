"""Stage 3: the ways in which the everyday requests could use a clause's numbers, ranked by learnt weights."""
