"""The one table that the vector primitives need; they are in _lanes.pxd."""

for byte in range(256):
    for i, place in enumerate([bit for bit in range(8) if byte >> bit & 1]):
        SET_BITS[byte][i] = place
