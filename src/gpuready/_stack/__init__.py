"""What the GPU Operator is: its parts, their order, and what belongs on which node."""
