"""A world as sequences of tokens: what a network is trained on, and tested against."""
