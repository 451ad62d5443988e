"""Text becomes numbers, dates and labels. Nothing here knows of tables."""
