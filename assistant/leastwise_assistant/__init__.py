"""The guided conversation, and its three faces: the screen, line mode and JSON Lines."""
