"""From cells as people write them to exact columns."""
