"""All that is about Dietterich (2000): its claims, their criteria, and its numbered figures."""
