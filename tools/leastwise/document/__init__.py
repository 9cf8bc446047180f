"""An answer as plain parts, and the ways of drawing them. Nothing here knows a fit."""
