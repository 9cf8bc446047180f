"""Reads the printout of a statistics program, a calculator or a textbook as known figures."""

from leastwise.figures.printouts.reading import Printout, read_printout

__all__ = ["Printout", "read_printout"]
