"""Pictures of control flow. Graphviz lays them out."""
