"""Stage 5: whatever bears on the answer, and was not claimed, is named."""
