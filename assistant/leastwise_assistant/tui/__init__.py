"""The full screen: a thin shell around the conversation."""
