"""Computing the cells of a plan, on threads or a cluster."""
