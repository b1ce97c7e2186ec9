"""What each node type takes and gives, read from the registries that users have."""
