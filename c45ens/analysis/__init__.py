"""From stored predictions to metrics, tests, ranks and diversity. Nothing here writes or trains."""
