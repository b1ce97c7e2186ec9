"""What lies around a workflow on disk: its settings, its catalogs, its neighbours."""
