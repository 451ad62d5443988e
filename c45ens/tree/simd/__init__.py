"""Vector primitives, and the choice of the build that suits this CPU."""
