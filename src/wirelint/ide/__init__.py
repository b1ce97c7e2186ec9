"""Editor features, on the analysis and free of any protocol."""
