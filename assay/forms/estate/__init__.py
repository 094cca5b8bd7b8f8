"""Many modules at once: their packages, the answers across them, and a site to browse."""
