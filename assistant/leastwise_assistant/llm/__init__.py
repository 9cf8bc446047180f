"""An optional language model, for what the offline layer cannot follow."""
