"""The conversation in a browser, for one person or a class."""
