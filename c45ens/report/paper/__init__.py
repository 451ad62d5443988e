"""The part of a report that is about Dietterich (2000): its claims, and its numbered figures."""
