"""The fast and careful sums of Definition 1, for a coin or die."""
