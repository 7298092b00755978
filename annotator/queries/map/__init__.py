"""Where photos were taken: areas, clusters and towns."""
