"""The written memory: vector algebra, transition maps and rollouts."""
