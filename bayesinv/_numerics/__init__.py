"""Careful arithmetic that knows no statistics: Gamma ratios, Beta masses, counting, checks."""
