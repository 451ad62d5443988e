"""The paper's 33 domains, and fetching the originals."""
