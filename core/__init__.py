"""World Model Lab."""
