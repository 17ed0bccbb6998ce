"""Next-token networks: their tasks, the exact filter, the models and their training."""
