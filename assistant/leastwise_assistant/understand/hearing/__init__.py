"""What a learnt network hears in a whole message, whatever any frame makes of it."""
