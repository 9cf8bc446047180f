"""Stage 6: a message as a sequence of frames, each of which has passed the gate."""
