"""Results as sentences, tables and pictures. All rounding happens here."""
