"""Recipes that sympy works through, one step at a time. Nothing else imports sympy."""
