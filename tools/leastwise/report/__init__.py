"""Reports, pictures and data files for other people and programs."""
